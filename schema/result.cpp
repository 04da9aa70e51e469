#include "schema/result.hpp"

#include <fmt/core.h>

#include <array>
#include <filesystem>

namespace stillclick {

std::string_view name_of(Reason reason) {
    constexpr std::array names{"account_mismatch", "stale_revision", "target_missing",  "target_ambiguous",
                               "target_disabled",  "target_changed", "target_covered",  "context_changed",
                               "window_mismatch",  "focus_lost",     "effect_missing",  "expectation_failed",
                               "outcome_unknown",  "app_exited",     "app_unresponsive"};
    static_assert(names.size() == static_cast<size_t>(Reason::app_unresponsive) + 1);
    return names.at(static_cast<size_t>(reason));
}

std::string_view name_of(Guard guard) {
    constexpr std::array names{"account", "revision", "region", "window"};
    return names.at(static_cast<size_t>(guard));
}

std::string_view name_of(Status status) {
    constexpr std::array names{"passed", "failed", "skipped", "error", "interrupted"};
    return names.at(static_cast<size_t>(status));
}

std::string file_of(const StepResult& step, const std::string& script) {
    if (step.file.empty()) return script;
    return std::filesystem::path(script).replace_filename(step.file).lexically_normal().generic_string();
}

std::string describe(const Failure& failure) {
    const std::string guard = failure.guard ? fmt::format("the {} guard ", name_of(*failure.guard)) : "";
    return fmt::format("{}expected {}, but saw {}", guard, failure.expected, failure.seen);
}

}  // namespace stillclick
