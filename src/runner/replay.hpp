#pragma once

#include "player/play.hpp"
#include "report/console.hpp"
#include "runner/ending.hpp"
#include "runner/library.hpp"

namespace stillclick {

struct ReplayOptions {
    PlayOptions play;  ///< its variables are those that the person gave
    std::optional<std::string> display;
    std::optional<Pattern> attach;
    bool headed = false;
};

struct Replayed {
    RunResult result;
    Ending ending = Ending::passed;
};

/// A run that could not go on, with the error as its message.
Replayed broken_run(RunResult result, const std::exception& error);

/// Runs one script from a fresh app, and tells the console and the store. Whatever goes wrong is in the result.
Replayed replay(const std::string& given, const ReplayOptions& options, Library& library, Console& console);

}  // namespace stillclick
