#pragma once

#include "perception/locator/naming.hpp"
#include "player/guards/guards.hpp"
#include "player/play.hpp"

namespace stillclick {

/// Collects what `--update` and `--accept` will write into the script.
class Updater {
public:
    Updater(Stage& stage, const PlayOptions& options, std::vector<std::string> secrets);

    /// Takes what a passing step saw as its recording. `outcome` are the marks that proved its effect.
    void refresh(size_t index, const Plan& plan, const Permit& permit, const std::vector<Precondition>& outcome);
    /// Takes what has happened since the permit as the step's effect. False if nothing has.
    bool accept_effect(size_t index, const Plan& plan, const Permit& permit, const Observation& after);
    void accept_baseline(const LooksLike& check, const View& view);

    void hand_over(Playback& playback);

private:
    void keep(const std::string& screenshot, const Precondition& precondition);

    Stage& stage_;
    const PlayOptions& options_;
    Namer namer_;
    PictureCollector pictures_;
    std::vector<Amendment> amendments_;
    Files baselines_;
};

}  // namespace stillclick
