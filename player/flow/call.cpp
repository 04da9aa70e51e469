#include "player/flow/call.hpp"

#include "base/log.hpp"
#include "base/text.hpp"
#include "perception/redaction/redactor.hpp"

namespace stillclick {

Call::Call(const Clock& clock, Duration timeout, const std::vector<std::string>& secrets)
    : clock_(clock), secrets_(secrets), timeout_(timeout), started_(clock.now()), deadline_(started_ + timeout) {}

void Call::note(const std::string& text) {
    constexpr size_t most_lines = 200;
    LogLine line{clock_.now() - started_, without_misread_secrets(text, secrets_)};
    if (!result.log.empty() && result.log.back().text == line.text) return;
    log::debug("line {}: {}", result.line, line.text);
    if (result.log.size() == most_lines) result.log.erase(result.log.begin() + most_lines / 2);
    result.log.push_back(std::move(line));
}

void Call::decide(GuardResult guard) {
    guard.expected = without_secrets(guard.expected, secrets_);
    guard.seen = without_misread_secrets(guard.seen, secrets_);
    if (guard.held) log::debug("line {}: the {} guard holds, by {}", result.line, name_of(guard.guard), guard.how);
    if (!guard.checked)
        log::debug("line {}: the {} guard is not checked: {}", result.line, name_of(guard.guard), guard.how);
    std::erase_if(result.guards, [&](const GuardResult& earlier) { return earlier.guard == guard.guard; });
    const auto place = std::ranges::upper_bound(result.guards, guard.guard, {}, &GuardResult::guard);
    result.guards.insert(place, std::move(guard));
}

void Call::end(Status status) {
    result.status = status;
    result.took = clock_.now() - started_;
    redact(result, secrets_);
}

void Call::fail(Failure failure) {
    if (failure.guard) decide({*failure.guard, false, failure.expected, failure.seen});
    result.failure = std::move(failure);
    end(Status::failed);
}

}  // namespace stillclick
