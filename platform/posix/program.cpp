#include "platform/posix/program.hpp"

#include <fmt/core.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <algorithm>
#include <cstring>

#include "platform/common/starting.hpp"
#include "platform/posix/process_table.hpp"

namespace stillclick::posix {

Program::Program(const Launch& launch) {
    Pipe lifeline;
    Pipe first_ending;
    Pipe failure;
    Pipe announcements;
    const KeeperLines lines{lifeline.reader.get(), failure.writer.get(), announcements.writer.get(),
                            first_ending.writer.get()};
    helper_.emplace(keep, keeper_orders(launch, lines, report_.descriptor()));
    keeper_ = helper_->process();
    lifeline_ = std::move(lifeline.writer);
    first_end_ = std::move(first_ending.reader);
    announcements_ = std::move(announcements.reader);

    failure.writer.close();
    wait_readable({failure.reader.get()}, no_limit);
    if (int error = 0; read(failure.reader.get(), &error, sizeof error) > 0) {
        end();
        throw std::system_error(error, std::generic_category());
    }
}

Program::~Program() { end(); }

void Program::end() {
    ask_to_end();
    if (std::exchange(keeper_, 0) != 0) helper_->wait();
}

std::optional<std::string> Program::ended() {
    if (!readable(end_descriptor())) return std::nullopt;
    return ending();
}

std::optional<int> Program::exit_status() const {
    const int status = report_->status;
    return WIFSIGNALED(status) ? std::nullopt : std::optional(WEXITSTATUS(status));
}

std::string Program::ending() const {
    const int status = report_->status;
    if (!WIFSIGNALED(status)) return fmt::format("exited with status {}", WEXITSTATUS(status));
    return fmt::format("was ended by signal {} ({})", WTERMSIG(status), strsignal(WTERMSIG(status)));
}

bool Program::crashed() { return readable(end_descriptor()) && report_->status != 0; }

bool Program::owns(int process) { return descends_from(process, keeper_); }

bool Program::busy() { return keeper_ != 0 && !std::ranges::all_of(descendants_of(keeper_), asleep); }

std::string Program::output() { return report_->output.text(); }

std::optional<std::string> Program::announcement(Limit limit) {
    std::string line;
    char next = 0;
    while (wait_readable({announcements_.get()}, limit) && read(announcements_.get(), &next, 1) == 1) {
        if (next == '\n') return line;
        line += next;
    }
    return std::nullopt;
}

std::unique_ptr<Program> start_named_program(const Launch& launch) try {
    check_startable(launch.command, launch.folder);
    return std::make_unique<Program>(launch);
} catch (const std::system_error& error) {
    throw cannot_start(launch.command, error.code().message());
}

Attached::Attached(int process) : process_(process), handle_(static_cast<int>(syscall(SYS_pidfd_open, process, 0))) {}

std::optional<std::string> Attached::ended() {
    if (readable(handle_.get())) return "exited";
    return std::nullopt;
}

bool Attached::owns(int process) { return descends_from(process, process_); }

bool Attached::busy() { return !asleep(process_) || !std::ranges::all_of(descendants_of(process_), asleep); }

}  // namespace stillclick::posix
