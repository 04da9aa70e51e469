#pragma once

#include "perception/guards/checks.hpp"
#include "perception/redaction/redactor.hpp"
#include "player/guards/guards.hpp"
#include "player/play.hpp"

namespace stillclick {

/// Applies a Redactor to what the player keeps. The player itself sees the screen as it is.
class SecretBlanks {
public:
    /// `secrets` may grow, and must outlive this. In the end they are added to `handed_back`, if that is given.
    SecretBlanks(Reader& reader, const std::vector<std::string>& secrets,
                 std::vector<std::string>* handed_back = nullptr);
    SecretBlanks(const SecretBlanks&) = delete;
    SecretBlanks& operator=(const SecretBlanks&) = delete;
    ~SecretBlanks();

    /// A secret is about to be typed on this permit.
    void watch(const Permit& permit);

    /// Each gives what it was given where there is nothing to blank.
    SharedView applied(WindowId window, const SharedView& view) { return redactor_.applied(window, view); }
    SharedObservation applied(const SharedObservation& seen) { return redactor_.applied_in_haste(seen); }
    Permit applied(Permit permit);
    /// Without the preconditions that are blanked.
    std::vector<Precondition> applied(const std::vector<Precondition>& preconditions);
    /// With all the secrets that are known by the end of a run.
    void apply_to(Playback& playback);

    /// Whether a screenshot check has failed only by the secrets, which no baseline shows.
    bool fits_when_blanked(const Probe& probe, const CheckResult& result);

private:
    Redactor redactor_;
    std::vector<std::string>* handed_back_;
};

}  // namespace stillclick
