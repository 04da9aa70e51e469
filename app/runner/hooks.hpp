#pragma once

#include <span>
#include "app/runner/launch.hpp"
#include "app/runner/values.hpp"

namespace stillclick {

/// A script's set-up and tear-down commands. What they leave running is ended with this object.
class Hooks {
public:
    /// From here until tear_down(), the tear-down commands run even if this process is killed. `values` has HOME.
    Hooks(const Script& script, const Launch& launch, Values values);

    /// Stops at the first that fails, and throws TestError, UsageError or Stopped.
    void set_up();
    /// Runs all of them, even after a stop, and says what went wrong; nothing if all was well.
    std::string tear_down();

private:
    /// Has these run if this process dies.
    void bequeath(std::span<const Hook> hooks) const;
    External external(const Hook& hook, bool stoppable) const;
    void run(std::string_view key, const Hook& hook, bool stoppable);

    const Script& script_;
    const Launch& launch_;
    Values values_;
    std::vector<std::shared_ptr<void>> leftovers_;
};

}  // namespace stillclick
