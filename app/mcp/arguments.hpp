#pragma once

#include <nlohmann/json_fwd.hpp>

#include "app/mcp/request.hpp"

namespace stillclick {

/// The arguments of one call. All that is wrong with them throws Refusal.
class Arguments {
public:
    /// Holds them to the tool's input schema.
    Arguments(const std::string& tool, const nlohmann::ordered_json& given);

    bool has(const char* name) const;
    bool flag(const char* name, bool otherwise = false) const;
    /// Without `otherwise`, it is required.
    std::string text(const char* name, const std::optional<std::string>& otherwise = {}) const;
    int64_t integer(const char* name, std::optional<int64_t> otherwise = {}) const;
    Duration seconds(Duration otherwise) const;

    /// Of `act`, for an action that sends input.
    Request request() const;
    /// Of `expect`, without an element.
    Check check() const;

private:
    const nlohmann::ordered_json& required(const char* name) const;
    std::optional<Spot> spot(const std::string& prefix) const;
    Action action(const std::string& kind) const;

    std::shared_ptr<const nlohmann::ordered_json> values_;
};

}  // namespace stillclick
