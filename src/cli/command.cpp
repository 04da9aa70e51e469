#include "cli/command.hpp"

#include "schema/errors.hpp"

namespace stillclick {

void Command::take_rest(const std::vector<std::string>& words) {
    if (!words.empty()) throw UsageError(help().name + " takes nothing after --; the script names its app");
}

Option Command::store_option() {
    return {"--store", "FILE", "The store of versions and runs (" + std::string(default_store) + ")", &store_};
}

}  // namespace stillclick
