#include "platform/host.hpp"

namespace stillclick {

bool has_sandbox() { return true; }

/// They are so from the start.
void prepare_standard_streams() {}

}  // namespace stillclick
