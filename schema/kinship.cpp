#include "schema/kinship.hpp"

#include <algorithm>
#include <array>

#include "base/limits.hpp"
#include "schema/yaml/node.hpp"

namespace stillclick {
namespace {

bool has_script_keys(const std::function<bool(const std::string&)>& has) {
    return std::ranges::count(std::array{has("format"), has("steps"), has("app") || has("attach")}, true) >= 2;
}

}  // namespace

bool is_meant_as_script(std::string_view text) {
    std::string source = yaml::unified(text.substr(0, limits::script_bytes));
    std::ranges::transform(source, source.begin(), [](char byte) {
        return byte >= 'A' && byte <= 'Z' ? static_cast<char>(byte - 'A' + 'a') : byte;
    });
    try {
        const yaml::Node root = yaml::parse(source);
        return has_script_keys([&](const std::string& key) { return root.find(key) != nullptr; });
    } catch (const yaml::Problem&) {
        // A script that cannot be read must fail, and not be passed over; so too one in UTF-16.
        std::erase_if(source, [](unsigned char byte) { return byte == 0 || byte > 0x7f || byte == '"'; });
        return has_script_keys([&](const std::string& key) {
            return source.starts_with(key + ":") || source.find("\n" + key + ":") != std::string::npos;
        });
    }
}

}  // namespace stillclick
