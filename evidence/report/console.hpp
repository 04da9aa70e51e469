#pragma once

#include <iosfwd>
#include <vector>

#include "schema/journal.hpp"

namespace stillclick {

/// Shows people each step as it runs, and a failure in full.
class Console : public Journal {
public:
    struct Style {
        bool colour = false;
        bool live = false;  ///< a step is shown when it begins, and its line is redrawn when it ends
    };

    /// On standard output: plain unless that is a terminal, and without colour if NO_COLOR is set.
    Console();
    Console(std::ostream& out, Style style) : out_(out), style_(style) {}

    /// Only its place in the suite, its name and its version are known yet.
    void run_began(const RunResult& run);
    void step_began(const StepResult& step) override;
    void about_to_act(const StepResult& step, const Screenshot& before) override;
    void step_ended(const StepResult& step, const Screenshot& before, const Screenshot& after) override;
    /// The verdict, with the failure or the message. It may come without run_began(), for a script that cannot run.
    void run_ended(const RunResult& run);
    /// The totals, if there was more than one run.
    void summary(const std::vector<RunResult>& runs);
    /// What the last line of a terminal says from now on, before the step in hand.
    void set_progress(std::string_view line);
    /// Whole lines, as they are.
    void show(std::string_view text);
    Style style() const { return style_; }

private:
    std::ostream& out_;
    Style style_;
    std::string progress_;
    std::vector<std::string> open_steps_;  ///< their lines; one that ends within another is indented
};

}  // namespace stillclick
