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
    /// Puts something that has happened since the permit in the place of each check that is unmet. False, with no
    /// change, if any has no successor of its own kind.
    bool accept_effect(size_t index, const Plan& plan, const std::vector<const Probe*>& unmet, const Permit& permit,
                       const Observation& after);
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
