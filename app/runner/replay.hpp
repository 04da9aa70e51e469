#pragma once

#include "app/runner/ending.hpp"
#include "app/runner/selection.hpp"
#include "evidence/report/console.hpp"
#include "evidence/report/html.hpp"
#include "platform/session.hpp"
#include "player/play.hpp"

namespace stillclick {

struct ReplayOptions {
    PlayOptions play;  ///< its variables are those that the person gave
    std::optional<std::string> display;
    std::optional<Pattern> attach;
    std::optional<Remote> remote;
    bool headed = false;
    bool store_is_named = false;
    std::optional<std::string> save_home;  ///< where the sandbox's HOME goes after a pass
    std::filesystem::path screenshots;     ///< the folder for a picture of each failure; none is saved if empty

    /// Whether a pass may change the script.
    bool writes() const { return play.update || play.accept; }
};

struct Replayed {
    RunResult result;
    Ending ending = Ending::passed;
    std::vector<ReportedRun> reported;  ///< each attempt
};

/// A run that could not go on, with the error as its message.
Replayed broken_run(RunResult result, const std::exception& error);

/// Runs one test from a fresh app, and tells the console and the store. Whatever goes wrong is in the result.
Replayed replay(const Test& test, const ReplayOptions& options, Library& library, Console& console);

}  // namespace stillclick
