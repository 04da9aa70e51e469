#pragma once

#include <optional>

#include "base/time.hpp"

namespace stillclick {

/// From now on Ctrl+C, SIGTERM and SIGHUP ask for a stop and no longer end the process. It still ends, with status 130,
/// at a second Ctrl+C, and `grace` after the first.
void catch_stop_signals(std::optional<Duration> grace = {});

/// Does what those signals do. Safe in a signal handler and on any thread.
void request_stop();

bool stop_requested();

/// Forgets the request, so that waits work again while the work in hand is finished.
void clear_stop_request();

}  // namespace stillclick
