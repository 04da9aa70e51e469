#pragma once

#include "app/runner/library.hpp"

namespace stillclick {

/// One run that is to be: a script, with one row of its data.
struct Test {
    RunResult label;                     ///< its script, name, tags, row and repeat
    Variables values;                    ///< of the row
    bool attaches = false;               ///< to an app that is running, so it cannot run beside another such
    std::optional<std::string> problem;  ///< why it cannot run
};

struct Shard {
    size_t index = 0;
    size_t count = 1;

    /// Reads `2/4`. Throws UsageError.
    static Shard parse(std::string_view text);
};

struct Selection {
    std::vector<std::string> arguments;  ///< scripts, folders and versions
    std::optional<std::string> grep, grep_invert;
    std::vector<std::string> tags, excluded_tags;  ///< each may be several, with commas
    int repeats = 1;
    Shard shard;
    bool attaching = false;  ///< a script needs no app of its own to be a test
};

/// The shard's tests, in order. A script that cannot be read is among them whatever the filters, since nobody knows its
/// name and tags. Throws UsageError if no shard has any.
std::vector<Test> select_tests(const Selection& selection, Library& library);

/// A number from `least` to `most` for the option. Throws UsageError.
int parse_count(std::string_view option, std::string_view text, int least, int most);

}  // namespace stillclick
