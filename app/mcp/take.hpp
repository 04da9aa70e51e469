#pragma once

#include "app/mcp/logbook.hpp"
#include "app/mcp/lookout.hpp"
#include "app/mcp/options.hpp"
#include "app/mcp/refusal.hpp"
#include "app/mcp/request.hpp"
#include "app/runner/launch.hpp"
#include "perception/redaction/script_redactor.hpp"
#include "player/flow/step_player.hpp"
#include "recorder/step_builder.hpp"

namespace stillclick {

/// What lasts from one start of the app to the next.
struct Engagement {
    const AgentOptions& options;
    Library& library;
    std::function<bool()> abandoned;  ///< whether the call in hand is to be given up
    Variables secrets;
    uint64_t revisions = 0;
    size_t actions = 0;

    /// Of a script at this path.
    Script header(const std::filesystem::path& path) const;
    /// Throws Refusal once the actions are used up.
    void check_allowance() const;
};

/// What the store calls an agent's own runs, and work that was never saved.
constexpr std::string_view session_script = "agent-session.yaml";

/// One start of the app, and the script of what an agent does in it. The recorder writes each step down first, and the
/// player then plays it. What cannot be done throws Refusal.
class Take : private Pictures {
public:
    Take(Engagement& engagement, const std::optional<std::string>& account);

    // take.cpp: looking.
    Lookout& lookout() { return lookout_; }
    const Revision& observe();
    /// Follows the screen between calls, and works ahead on it.
    void idle();
    /// Returns at the first real change since the revision, or when the time is up.
    void wait(Duration time, bool is_for_effect);
    bool is_untouched() const { return !touched_ && !logbook_; }

    /// The account, the secrets and the steps so far.
    Script script();
    /// A picture may be older than the knowledge of a secret that it shows.
    Files files() { return FileRedactor(lookout_.redactor()).applied(files_); }
    /// Ends the run in the store, if one was begun.
    void end_run(Status status, const std::string& message);

    // actions.cpp
    void act(const Request& request, Deeds& deeds);
    /// Notes in the run what never reached the guards.
    void note_refusal(const Action& action, const Refusal& refusal);

    // checking.cpp
    void expect(const Check& check, Duration timeout, Deeds& deeds);
    void expect(int64_t revision, int64_t element, Deeds& deeds);
    /// Plays a script on this take's app, whatever app it names.
    RunResult replay(const Source& source, int64_t& run);

private:
    struct Place {
        WindowId window = 0;
        Point point;  ///< on the screen
        std::optional<ListedElement> element;
    };

    // take.cpp
    std::optional<std::string> read(const std::string& file) const override;
    bool refresh(bool is_awaited = false);
    void await_window();
    void follow_account();
    bool may_go_without_account();
    void adopt_secret(const std::string& name);
    Logbook& logbook();
    Episode episode_of(decltype(Gesture::what) what, const std::optional<Place>& place);

    // actions.cpp
    void check_revision(int64_t number);
    void check_account();
    Place locate(const Spot& spot, int longest_side);
    Place field_for(Place place);
    void point(const Action& action, const Place& place, const std::optional<Place>& to, Deeds& deeds);
    void veto(const Permit& permit);
    Step for_now(Step step);
    StepResult play(const Step& step);
    void carry_out(const Episode& episode, const std::optional<Place>& place, Deeds& deeds);

    // typing.cpp
    void type(const Type& type, const std::optional<Place>& place, Deeds& deeds);
    void await_focus(const Place& place);
    void take_echo(Step step, const std::optional<Place>& place, const Observation& after, Deeds& deeds);

    /// Passes on to the run in the store, which is begun only once there is something to tell.
    class LateJournal : public Journal {
    public:
        explicit LateJournal(Take& take) : take_(take) {}
        void step_began(const StepResult& step) override { take_.logbook().step_began(step); }
        void about_to_act(const StepResult& step, const Screenshot& before) override {
            take_.logbook().about_to_act(step, before);
        }
        void step_ended(const StepResult& step, const Screenshot& before, const Screenshot& after) override {
            take_.logbook().step_ended(step, before, after);
        }

    private:
        Take& take_;
    };

    Engagement& engagement_;
    Script header_;  ///< gets the account once the app has shown it
    Launch launch_;
    Lookout lookout_;
    Files files_;
    RecordOptions recording_;
    StepBuilder builder_;
    Timeline timeline_;  ///< since the last step
    std::optional<Logbook> logbook_;
    LateJournal journal_{*this};
    StepPlayer player_;
    std::optional<Place> meant_;  ///< by the step that is being played
    Instant last_input_;
    bool started_ = false;
    bool touched_ = false;
};

}  // namespace stillclick
