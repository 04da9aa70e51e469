#pragma once

#include <set>
#include <string>
#include <utility>
#include "schema/journal.hpp"
#include "schema/script.hpp"

namespace stillclick {

/// Passes all on to another journal, but with no text in the pictures while a `read` into a secret is still to come:
/// the app shows that value before it is known.
class WaryJournal : public Journal {
public:
    WaryJournal(const Script& script, Journal& next);

    bool awaits_a_secret() const { return !reads_.empty(); }

    void step_began(const StepResult& step) override { next_.step_began(step); }
    void about_to_act(const StepResult& step, const Screenshot& before) override;
    void step_ended(const StepResult& step, const Screenshot& before, const Screenshot& after) override;

private:
    Journal& next_;
    std::set<std::pair<std::string, int>> reads_;  ///< by file and line
};

}  // namespace stillclick
