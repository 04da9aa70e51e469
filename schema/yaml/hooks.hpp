#pragma once

#include "schema/yaml/fields.hpp"

namespace stillclick::yaml {

/// A list of words, or one word. `key` is what it stands under.
std::vector<Template> command_in(const Node& node, std::string_view key);

/// One command, or a list of them.
Field<Script> hooks_field(std::string_view key, std::vector<Hook> Script::* member);

}  // namespace stillclick::yaml
