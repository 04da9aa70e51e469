#pragma once

#include <exception>

#include "base/secrets.hpp"
#include "platform/desktop.hpp"
#include "schema/result.hpp"

namespace stillclick {

/// Ends a step that cannot succeed any more. Whatever may yet come right is a value, not this.
struct StepFailed : std::exception {
    explicit StepFailed(Failure why) : failure(std::move(why)) {}
    Failure failure;
};

/// One step under way: its deadline, and the record of what it saw and did, with secrets taken out.
class Call {
public:
    Call(const Clock& clock, Duration timeout, const std::vector<std::string>& secrets);

    Instant started() const { return started_; }
    Instant deadline() const { return deadline_; }
    /// Gives the step its whole time again, for its effect or for more of a long text.
    void renew() { deadline_ = clock_.now() + timeout_; }

    /// The same with another timeout from now on.
    void allow(Duration timeout) {
        timeout_ = timeout;
        renew();
    }

    void note(const std::string& text);
    void decide(GuardResult guard);
    void end(Status status);
    void fail(Failure failure);

    StepResult result;

private:
    const Clock& clock_;
    const std::vector<std::string>& secrets_;
    Duration timeout_;
    Instant started_;
    Instant deadline_;
};

}  // namespace stillclick
