#pragma once

#include <initializer_list>

#include "platform/common/limit.hpp"

namespace stillclick::posix {

using namespace common;

/// Waits until one of the descriptors can be read or is closed. Negative ones are passed over. False at the limit.
bool wait_readable(std::initializer_list<int> descriptors, Limit limit);

inline bool readable(int descriptor) { return wait_readable({descriptor}, within(0s)); }

}  // namespace stillclick::posix
