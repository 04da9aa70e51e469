#pragma once

#include <stdexcept>
#include <string>

#include "schema/result.hpp"

namespace stillclick {

/// Why a tool did not do what it was asked to. docs/agents.md lists the reasons.
struct Refusal : std::runtime_error {
    Refusal(std::string_view why, const std::string& message) : std::runtime_error(message), reason(why) {}
    Refusal(Reason why, const std::string& message) : Refusal(name_of(why), message) {}

    std::string reason;
};

constexpr std::string_view invalid_arguments = "invalid_arguments";
constexpr std::string_view outside_app = "outside_app";
constexpr std::string_view path_not_allowed = "path_not_allowed";

}  // namespace stillclick
