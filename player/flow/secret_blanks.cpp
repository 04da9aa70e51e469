#include "player/flow/secret_blanks.hpp"

#include <algorithm>
#include <iterator>
#include <utility>
#include "perception/redaction/script_redactor.hpp"
#include "perception/vision/compare.hpp"

namespace stillclick {

SecretBlanks::SecretBlanks(Reader& reader, const std::vector<std::string>& secrets,
                           std::vector<std::string>* handed_back)
    : redactor_(reader, [&secrets] { return secrets; }), handed_back_(handed_back) {}

SecretBlanks::~SecretBlanks() {
    if (handed_back_ != nullptr) std::ranges::copy(redactor_.secrets(), std::back_inserter(*handed_back_));
}

void SecretBlanks::watch(const Permit& permit) {
    redactor_.watch(permit.window->id, permit.seen->views.at(permit.window->id),
                    permit.match ? std::optional(permit.match->box) : std::nullopt);
}

Permit SecretBlanks::applied(Permit permit) {
    const WindowId window = permit.window->id;
    permit.seen = redactor_.applied(permit.seen);
    permit.window = permit.seen->window(window);
    permit.preconditions = applied(permit.preconditions);
    return permit;
}

std::vector<Precondition> SecretBlanks::applied(const std::vector<Precondition>& preconditions) {
    std::vector<Precondition> kept;
    for (Precondition precondition : preconditions) {
        const SharedView clear = precondition.view;
        if (clear) precondition.view = applied(precondition.window, clear);
        if (precondition.view == clear || equal_in(*precondition.view, *clear, precondition.box))
            kept.push_back(std::move(precondition));
    }
    return kept;
}

void SecretBlanks::apply_to(Playback& playback) {
    const std::vector<std::string> secrets = redactor_.secrets();
    for (StepResult& step : playback.result.steps) redact(step, secrets);
    for (Amendment& amendment : playback.amendments) {
        if (amendment.then) redact(*amendment.then, secrets);
    }
    playback.files = FileRedactor(redactor_).applied(std::move(playback.files));
}

bool SecretBlanks::fits_when_blanked(const Probe& probe, const CheckResult& result) {
    const auto* check = std::get_if<LooksLike>(probe.check);
    if (check == nullptr || result.preconditions.empty() || !redactor_.is_needed()) return false;
    const Precondition& shown = result.preconditions.front();
    return shown.view->whole() == probe.baseline->whole() &&
           differences(probe.baseline->pixels(), applied(shown.window, shown.view)->pixels(), check->masks).empty();
}

}  // namespace stillclick
