#pragma once

#include <functional>

#include "platform/external.hpp"
#include "schema/script.hpp"

namespace stillclick {

/// A check on a file, a command or a variable, with its variables bound.
class Fact {
public:
    /// No event tells of a change in these, so they are looked at this often.
    static constexpr Duration interval = 100ms;

    struct Finding {
        std::optional<bool> holds;  ///< absent if that cannot be told, as when a command breaks
        std::string seen;
    };

    Fact() = default;
    Fact(const FileExists& check, const Variables& variables);
    Fact(const CommandSucceeds& check, const Variables& variables);
    Fact(const VariableIs& check, const Variables& variables);

    /// `outside` gives the folder, and a command's environment and timeout.
    Finding find(const External& outside) const { return find_(outside); }

private:
    std::function<Finding(const External&)> find_;
};

}  // namespace stillclick
