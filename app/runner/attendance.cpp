#include "app/runner/attendance.hpp"

#include <iostream>

#include "base/log.hpp"
#include "platform/environment.hpp"
#include "platform/host.hpp"
#include "platform/stop.hpp"

namespace stillclick {
namespace {

bool is_on_a_desktop(const SessionOptions& session) { return session.display || session.attach || !has_sandbox(); }

}  // namespace

SessionOptions with_emergency_stop(SessionOptions session) {
    const auto stop = [] {
        request_stop();
        log::warning("stopped with shift+escape");
    };
    if (is_on_a_desktop(session) || session.visible) session.hotkeys = {{Chord::parse("shift+escape"), stop}};
    return session;
}

std::function<void(const std::string&)> person_at(const SessionOptions& session) {
    const bool is_at_the_desk = is_on_a_desktop(session) && started_from_terminal();
    if (!value_of(current_environment(), "CI").empty() || !(session.visible || is_at_the_desk)) return {};
    return [](const std::string& message) { std::cerr << "\nOver to you: " + message + "\n"; };
}

}  // namespace stillclick
