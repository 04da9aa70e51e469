#include "app/runner/ending.hpp"

#include "base/errors.hpp"
#include "platform/patience.hpp"
#include "platform/stop.hpp"

namespace stillclick {

Ending ending_of(const std::exception& error) {
    if (dynamic_cast<const Stopped*>(&error) != nullptr) return Ending::stopped;
    if (dynamic_cast<const ScreenFrozen*>(&error) != nullptr && stop_requested()) return Ending::stopped;
    if (dynamic_cast<const TestError*>(&error) != nullptr) return Ending::failed;
    return dynamic_cast<const UsageError*>(&error) != nullptr ? Ending::bad_usage : Ending::machine;
}

}  // namespace stillclick
