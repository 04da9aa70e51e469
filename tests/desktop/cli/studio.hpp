#pragma once

#include "support/catch.hpp"
#include "support/fixture.hpp"
#include "support/hand.hpp"

namespace stillclick::testing {

struct Replay {
    struct Step {
        std::string status;
        bool sent = false;
        bool reobserved = false;
    };

    int status = 0;
    std::string output;
    std::string reason;
    std::vector<Step> steps;

    bool passed() const { return status == 0; }
    bool failed_with(const std::string& expected) const { return status == 1 && reason == expected; }
    bool says(const std::string& text) const { return output.find(text) != std::string::npos; }
};

/// How often a repeated test repeats: STILLCLICK_REPEATS, as scripts/soak sets it, or else the short form.
int repeats(int short_form);

/// A desk at which a person records flow.yaml and replays it, through the command line alone.
class Studio {
public:
    explicit Studio(const DeskOptions& options = {}) : desk(options), hand(desk) {}

    /// Starts the recorder, and returns once it is recording.
    Child& start_recording(const Command& app, const Command& options = {}, const Variables& environment = {});
    /// Gives what the recorder printed.
    std::string record(const Command& app, const std::function<void()>& demonstrate, const Command& options = {},
                       const Variables& environment = {});
    std::string record(const Fixture& app, const std::function<void()>& demonstrate, const Command& options = {});

    /// On the desk's display.
    Replay replay(const Command& options = {}, const Variables& environment = {});
    /// The same with a short deadline, where the run is meant to fail.
    Replay replay_briefly() { return replay({"--timeout", "3s"}); }
    Replay replay_in_sandbox(const Command& options = {}, const Variables& environment = {});
    Child& start_replay(const Command& options = {});

    std::string script() const;
    bool script_has(const std::string& text) const { return script().find(text) != std::string::npos; }
    /// Writes a script by hand: `body` follows the format and the app.
    void write(const Command& app, const std::string& body);
    void edit(const std::string& from, const std::string& to);
    /// Whether any file in the working folder, the store included, holds these bytes.
    bool any_file_has(const std::string& text) const;
    /// Waits until the window is shown and has stopped changing, as a person would.
    Rect await_window(const std::string& title);

    Desk desk;
    Hand hand;

private:
    Replay run(Command options, const Variables& environment);
};

inline const std::string program = BINARY_DIR "/stillclick";

}  // namespace stillclick::testing

template <>
struct Catch::StringMaker<stillclick::testing::Replay> {
    static std::string convert(const stillclick::testing::Replay& replay) { return replay.output; }
};
