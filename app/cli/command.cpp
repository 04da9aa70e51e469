#include "app/cli/command.hpp"

#include "base/errors.hpp"

namespace stillclick {

std::vector<std::unique_ptr<Command>> all_commands() {
    std::vector<std::unique_ptr<Command>> commands;
    for (const auto make : {record_command, run_command, mcp_command, check_command, report_command, log_command,
                            show_command, diff_command, restore_command, verify_command, prune_command, merge_command,
                            doctor_command, settle_command, generate_command}) {
        commands.push_back(make());
    }
    return commands;
}

std::vector<Option> Command::all_options() {
    std::vector<Option> all = options();
    all.push_back(verbose_option(verbose_));
    return all;
}

void Command::take_rest(const std::vector<std::string>& words) {
    if (!words.empty()) throw UsageError(help().name + " takes nothing after --; the script names its app");
}

Option Command::store_option() {
    return {"--store", "FILE", "The store of versions and runs (the nearest " + std::string(default_store) + ")",
            &store_};
}

}  // namespace stillclick
