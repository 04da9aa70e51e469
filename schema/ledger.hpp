#pragma once

#include <string>

namespace stillclick {

/// What is known of the work that a `once` key stands for.
enum class Work {
    open,     ///< it was never begun, or is known not to have happened
    unknown,  ///< its input may have been sent, and nothing has shown what came of it
    done,
    busy,  ///< another run holds the key just now
};

/// Remembers work that must never be done twice. One run at a time holds a key, and loses it if it dies.
class Ledger {
public:
    virtual ~Ledger() = default;
    /// Holds the key from now on, unless the answer is `busy`. Does not wait for another run.
    virtual Work take(const std::string& key) = 0;
    /// For a key that is held. It is on the disk when this returns.
    virtual void note(const std::string& key, Work work) = 0;
    virtual void release(const std::string& key) = 0;
};

}  // namespace stillclick
