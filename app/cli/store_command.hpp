#pragma once

#include <charconv>

#include "app/cli/command.hpp"
#include "base/errors.hpp"

namespace stillclick {

/// A command that works on a store, and answers in text or in JSON.
class StoreCommand : public Command {
protected:
    std::vector<Option> with_shared(std::vector<Option> own) {
        own.push_back({"--json", "", "Answer in JSON", &as_json_});
        own.push_back(store_option());
        return own;
    }

    bool as_json() const { return as_json_; }

    static int parse_count(const std::string& option, std::string_view text) {
        int count = -1;
        const auto* end = std::from_chars(text.data(), text.data() + text.size(), count).ptr;
        if (count < 0 || end != text.data() + text.size()) {
            throw UsageError(option + " takes a whole number, not \"" + std::string(text) + "\"");
        }
        return count;
    }

private:
    bool as_json_ = false;
};

}  // namespace stillclick
