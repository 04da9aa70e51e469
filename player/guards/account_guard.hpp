#pragma once

#include "perception/guards/preconditions.hpp"
#include "player/flow/plan.hpp"
#include "player/flow/stage.hpp"

namespace stillclick {

/// Holds while the app itself shows the script's account. It remembers where, so that most checks compare a few pixels.
class AccountGuard {
public:
    /// `notes` are those of the first step that needs the account.
    AccountGuard(const Account& account, const Variables& variables, const Planner& planner, const Notes& notes);

    /// Adds to the preconditions what the reading rests on.
    std::optional<NotYet> check(Stage& stage, const Round& round, Call& call, std::vector<Precondition>& preconditions);

    /// Without `account_in`, another main window's account says nothing of the one that gets the input.
    std::optional<NotYet> check_window(Stage& stage, const Round& round, const Window& window,
                                       std::vector<Precondition>& preconditions);

private:
    std::optional<std::vector<Precondition>> read_titles(const std::vector<const Window*>& windows) const;
    std::optional<std::string> advice(Stage& stage, const Round& round) const;
    std::optional<std::vector<Precondition>> read_window(Stage& stage, const Round& round, const Window& window) const;
    std::optional<NotYet> ask_command(Stage& stage, const Round& round, Call& call);
    bool is_unchanged(const Observation& seen) const;
    const Window* hidden_by(const Observation& seen) const;
    NotYet object(Stage& stage, const Round& round) const;
    std::string instead(Stage& stage, const Round& round) const;

    std::string name_;
    std::optional<Pattern> title_;
    std::optional<Query> text_;
    std::optional<Fact> command_;
    std::pair<Instant, uint64_t> answered_;  ///< the step and the revision for which the command last gave the name
    std::vector<Precondition> reading_;      ///< the last one that held; the account's own mark comes first
};

}  // namespace stillclick
