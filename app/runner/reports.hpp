#pragma once

#include "app/runner/replay.hpp"

namespace stillclick {

/// The files that a suite's results go to.
struct Reports {
    std::optional<std::string> json, junit, html;

    /// Throws UsageError if one would overwrite something else. Otherwise, marks them all as unfinished: if this
    /// process is killed, the report of an earlier pass must not be taken for its own.
    void begin() const;
    /// Where the pictures that JUnit refers to belong, or empty.
    std::filesystem::path attachments() const;
    /// JSON and JUnit. One that cannot be written does not hold up the other.
    void write(const std::vector<RunResult>& runs) const;
    /// The same where the last of the runs stands for an error of the command itself, which the page then shows.
    void write_broken(const std::vector<RunResult>& runs) const;
};

}  // namespace stillclick
