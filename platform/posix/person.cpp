#include "platform/person.hpp"

#include <unistd.h>

namespace stillclick {

bool started_from_terminal() { return isatty(STDIN_FILENO) == 1; }

}  // namespace stillclick
