#pragma once

#include "app/runner/library.hpp"

namespace stillclick {

/// A script that was replayed, which what the agent does next goes on from.
class Mend {
public:
    Mend(Source source, const RunResult& result);

    const Source& source() const { return source_; }
    /// The steps after the one that failed.
    std::vector<std::string> rest() const;
    /// How to go on after a failure.
    std::string advice() const;

    /// The script's own text up to the step that failed, then the new steps and, with `keep_rest`, those after it.
    /// Throws Refusal.
    std::string text_with(const std::vector<Step>& steps, bool keep_rest) const;
    Files files_with(const Files& fresh) const;

private:
    enum class Break {
        none,
        before_input,  ///< the step is replaced
        after_input,   ///< the step stays, without its `then`
        within_group,
    };

    Source source_;
    size_t failed_;  ///< the step's index
    Break break_ = Break::none;
};

}  // namespace stillclick
