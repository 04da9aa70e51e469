#include "player/play.hpp"

#include <fmt/core.h>

#include "base/errors.hpp"
#include "platform/stop.hpp"
#include "player/flow/step_player.hpp"
#include "player/flow/wary_journal.hpp"

namespace stillclick {

Playback play(const Script& script, const Pictures& pictures, Desktop desktop, Journal& journal,
              const PlayOptions& options) {
    Stage stage(desktop);
    return play(script, pictures, stage, journal, options);
}

Playback play(const Script& script, const Pictures& pictures, Stage& stage, Journal& journal,
              const PlayOptions& options) {
    const Instant began = stage.now();
    WaryJournal wary(script, journal);
    StepPlayer player(script, pictures, stage, wary, options);
    Status status = Status::passed;
    std::optional<Failure> failure;
    try {
        player.await_start();
        if (!player.play_script()) status = Status::failed;
    } catch (const StepFailed& failed) {
        status = Status::failed;
        failure = failed.failure;
    } catch (const ScreenFrozen& frozen) {
        status = stop_requested() ? Status::interrupted : Status::failed;
        if (status == Status::failed) failure = failure_of(frozen);
    } catch (const Stopped&) {
        status = Status::interrupted;
    }

    Playback playback = player.finish();
    RunResult& result = playback.result;
    result.status = status;
    result.took = stage.now() - began;
    if (wary.awaits_a_secret()) {
        for (StepResult& step : result.steps) step.difference = Image();
    }
    if (failure) {
        result.reason = failure->reason;
        result.message = describe(*failure);
    } else if (status == Status::failed) {
        const StepResult& step = result.steps.back();
        result.reason = step.failure->reason;
        result.message = fmt::format("line {}{}: {}; {}", step.line, step.file.empty() ? "" : " of " + step.file,
                                     describe(*step.failure), step.sent ? "the input was sent" : "no input was sent");
    }
    return playback;
}

}  // namespace stillclick
