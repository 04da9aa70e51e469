#include "platform/posix/program.hpp"

#include <fmt/core.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <cstring>

#include "platform/posix/process_table.hpp"
#include "schema/text.hpp"

namespace stillclick::posix {

Program::Program(const Launch& launch) {
    Pipe lifeline;
    Pipe ending;
    Pipe failure;
    Pipe announcements;
    const KeeperLines lines{lifeline.reader.get(), failure.writer.get(), announcements.writer.get()};
    keeper_ = fork_helper({lines.lifeline, lines.failure, lines.announcements, ending.writer.get(), launch.hold},
                          [&] { keep(launch, lines, *report_); });
    lifeline_ = std::move(lifeline.writer);
    end_ = std::move(ending.reader);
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
    if (keeper_) reap(std::exchange(keeper_, 0));
}

std::optional<std::string> Program::ended() {
    if (!readable(end_.get())) return std::nullopt;
    const int status = report_->status;
    if (!WIFSIGNALED(status)) return fmt::format("exited with status {}", WEXITSTATUS(status));
    return fmt::format("was ended by signal {} ({})", WTERMSIG(status), strsignal(WTERMSIG(status)));
}

bool Program::crashed() { return readable(end_.get()) && report_->status != 0; }

bool Program::owns(int process) { return descends_from(process, keeper_); }

std::string Program::output() {
    const auto& ring = report_->output;
    const size_t end = report_->written;
    std::string text;
    for (size_t at = end - std::min(end, ring.size()); at < end; ++at) text += ring[at % ring.size()];
    return to_utf8(to_utf32(text));
}

std::optional<std::string> Program::announcement(Limit limit) {
    std::string line;
    char next = 0;
    while (wait_readable({announcements_.get()}, limit) && read(announcements_.get(), &next, 1) == 1) {
        if (next == '\n') return line;
        line += next;
    }
    return std::nullopt;
}

Attached::Attached(int process) : process_(process), handle_(static_cast<int>(syscall(SYS_pidfd_open, process, 0))) {}

std::optional<std::string> Attached::ended() {
    if (readable(handle_.get())) return "exited";
    return std::nullopt;
}

bool Attached::owns(int process) { return descends_from(process, process_); }

}  // namespace stillclick::posix
