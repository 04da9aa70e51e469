#include <fmt/core.h>

#include <utility>

#include "player/flow/step_player.hpp"

namespace stillclick {

StepPlayer::Frame::Frame(const Pictures& all, const std::string& flow, const std::vector<Step>& own,
                         const std::vector<Interruption>& pop_ups, const Variables& variables)
    : path(flow), steps(own), pictures(all, flow), cache(pictures, own), planner(cache, variables) {
    for (const Interruption& each : pop_ups) interruptions.emplace_back(&each, planner.probes(each.when, {}));
}

bool StepPlayer::play_frame() {
    Frame& own = frame();
    for (size_t index = 0; index < own.steps.size(); ++index) {
        own.cache.turn_to(index);
        if (!play(own.steps[index], own.path.empty() ? std::optional(index) : std::nullopt)) return false;
    }
    return true;
}

bool StepPlayer::play_all(const std::vector<Step>& steps) {
    return std::ranges::all_of(steps, [&](const Step& step) { return play(step, std::nullopt); });
}

bool StepPlayer::play_group(const Step& step) {
    const bool was_without = std::exchange(without_account_, without_account_ || !step.needs_account);
    const Duration usual_timeout = std::exchange(options_.timeout, timeout_of(step));
    const auto* run = std::get_if<RunFlow>(&step.action);
    const bool passed = run != nullptr ? run_flow(*run) : repeat(step, std::get<Repeat>(step.action));
    options_.timeout = usual_timeout;
    without_account_ = was_without;
    return passed;
}

bool StepPlayer::run_flow(const RunFlow& run) {
    const std::string path = flow_path(frame().path, run.file);
    const Subflow* flow = run.file.empty() ? nullptr : &script_.flows.at(path);
    Variables& variables = options_.variables;
    Variables own;
    for (const auto& [name, value] : run.vars) {
        own[name] = value.expand(variables);
        if (std::ranges::count(script_.secrets, name) > 0) secrets_.push_back(own[name]);
        if (is_secret(value) || std::ranges::count(script_.secrets, name) > 0) options_.secrets.push_back(name);
    }
    for (const auto& [name, value] : flow != nullptr ? flow->vars : decltype(flow->vars){}) {
        if (!variables.contains(name)) own.try_emplace(name, value);
    }
    Variables hidden;
    for (const auto& [name, value] : own) {
        hidden.insert(variables.extract(name));
        variables[name] = value;
    }

    bool passed = false;
    if (flow == nullptr) {
        passed = play_all(run.steps);
    } else {
        Frame* const caller =
            std::exchange(frame_, &frames_.emplace_back(pictures_, path, flow->steps, flow->interruptions, variables));
        passed = play_frame();
        frame_ = caller;
        frames_.pop_back();
    }

    for (const auto& [name, value] : own) variables.erase(name);
    variables.merge(hidden);
    return passed;
}

bool StepPlayer::repeat(const Step& step, const Repeat& repeat) {
    for (int done = 0;; ++done) {
        bool goes_on = done < repeat.times;
        const auto judge = [&](Turn& turn) {
            goes_on = holds(turn, repeat.as_long_as, Reason::expectation_failed);
            if (!goes_on || done < repeat.times) return Status::passed;
            throw StepFailed({Reason::expectation_failed,
                              {},
                              fmt::format("the repeat to end within {} times", repeat.times),
                              describe(repeat.as_long_as.front()) + " still"});
        };
        if (!repeat.as_long_as.empty() && take_turn(step, {}, Report::unless_passed, judge) != Status::passed) {
            return false;
        }
        if (!goes_on) return true;
        if (!play_all(repeat.steps)) return false;
    }
}

}  // namespace stillclick
