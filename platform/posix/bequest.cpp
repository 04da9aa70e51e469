#include "platform/posix/bequest.hpp"

namespace stillclick::posix {
namespace {

void run_each(const std::vector<External>& commands) {
    for (const External& command : commands) {
        try {
            run_external(command);
        } catch (const std::exception&) {
            continue;  // nobody is left to tell
        }
    }
}

}  // namespace

Bequest::Bequest(const std::vector<External>& commands, int hold)
    : will_({hold}, [&] {
          if (!*revoked_) run_each(commands);
      }) {}

}  // namespace stillclick::posix
