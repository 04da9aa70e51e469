#include "platform/posix/keeper.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>

#include <csignal>

#include "platform/posix/descriptor.hpp"
#include "platform/posix/process_table.hpp"
#include "platform/posix/shared.hpp"
#include "platform/posix/wait.hpp"

namespace stillclick::posix {
namespace {

std::vector<char*> pointers_to(std::vector<std::string>& strings) {
    std::vector<char*> pointers;
    pointers.reserve(strings.size() + 1);
    for (std::string& text : strings) pointers.push_back(text.data());
    pointers.push_back(nullptr);
    return pointers;
}

void report_failure(int descriptor) {
    const int error = errno;
    [[maybe_unused]] const auto written = write(descriptor, &error, sizeof error);
}

/// A copy that is out of the way of the numbers that the program is given.
int lifted(int descriptor) { return fcntl(descriptor, F_DUPFD_CLOEXEC, 4); }

[[noreturn]] void become(const Launch& launch, const KeeperLines& lines, int output, int answer) {
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    for (int number = 1; number < NSIG; ++number) signal(number, SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, nullptr);

    const int failure = lifted(lines.failure);
    std::vector given{lifted(open("/dev/null", O_RDONLY | O_CLOEXEC)), lifted(launch.answers ? answer : output),
                      lifted(output)};
    if (launch.announces) given.push_back(lifted(lines.announcements));
    for (int number = 0; const int descriptor : given) dup2(descriptor, number++);

    std::vector<std::string> words = launch.command;
    std::vector<std::string> variables;
    for (const auto& [name, value] : launch.environment) variables.emplace_back(name).append("=").append(value);
    if (launch.folder.empty() || chdir(launch.folder.c_str()) == 0) {
        execvpe(words.front().c_str(), pointers_to(words).data(), pointers_to(variables).data());
    }
    report_failure(failure);
    _exit(127);
}

class Keeper {
public:
    Keeper(pid_t first, int first_end, int output, int answer, KeeperReport& report)
        : first_(first), first_end_(first_end), output_(output), answer_(answer), report_(report) {
        for (const int descriptor : {output_, answer_}) fcntl(descriptor, F_SETFL, O_NONBLOCK);
        sigset_t child;
        sigemptyset(&child);
        sigaddset(&child, SIGCHLD);
        deaths_ = Descriptor(signalfd(-1, &child, SFD_NONBLOCK));
    }

    /// True once every process is gone; false at the limit, or when `interruption` can be read.
    bool watch(Limit limit, int interruption = -1) {
        while (bury()) {
            if (readable(interruption) || limit.reached()) return false;
            wait_readable({deaths_.get(), output_, answer_, interruption}, limit);
            copy_output();
        }
        drain();
        return true;
    }

private:
    /// Whether any process is left.
    bool bury() {
        signalfd_siginfo death{};
        [[maybe_unused]] const auto taken = read(deaths_.get(), &death, sizeof death);
        for (int status = 0;;) {
            const pid_t child = waitpid(-1, &status, WNOHANG);
            if (child <= 0) return child == 0;
            if (child != first_) continue;
            report_.status = status;
            drain();
            first_end_.close();
        }
    }

    size_t copy_output() {
        const auto from = [](int pipe) {
            return [pipe](char* buffer, size_t size) { return std::max<ssize_t>(read(pipe, buffer, size), 0); };
        };
        return report_.output.fill(from(output_)) + report_.answer.fill(from(answer_));
    }

    /// Takes what was written so far, but does not keep up with a process that goes on writing.
    void drain() {
        constexpr size_t most_in_pipes = size_t{2} << 20;
        for (size_t taken = 0, count = 1; count > 0 && taken < most_in_pipes; taken += count) count = copy_output();
    }

    pid_t first_;
    Descriptor first_end_;
    int output_;
    int answer_;
    KeeperReport& report_;
    Descriptor deaths_;
};

void signal_all(std::initializer_list<int> signals) {
    for (const int process : descendants_of(getpid())) {
        for (const int number : signals) kill(process, number);
    }
}

}  // namespace

Orders keeper_orders(const Launch& launch, const KeeperLines& lines, int report) {
    Orders orders;
    orders.add_words(launch.command).add_environment(launch.environment).add(launch.folder.string());
    orders.add(launch.answers ? 1 : 0).add(launch.announces ? 1 : 0).add(launch.grace.count());
    for (const int descriptor :
         {launch.hold, lines.lifeline, lines.failure, lines.announcements, lines.first_end, report})
        orders.add_descriptor(descriptor);
    return orders;
}

void keep(Orders& orders) {
    const Launch launch{orders.words(),       orders.environment(),      orders.text(),      orders.number() != 0,
                        orders.number() != 0, Duration(orders.number()), orders.descriptor()};
    const KeeperLines lines{orders.descriptor(), orders.descriptor(), orders.descriptor(), orders.descriptor()};
    const Shared<KeeperReport> report(orders.descriptor());

    prctl(PR_SET_CHILD_SUBREAPER, 1);
    signal(SIGCHLD, SIG_DFL);
    const Pipe output;
    const Pipe answer;
    const pid_t first = fork();
    if (first == 0) become(launch, lines, output.writer.get(), answer.writer.get());
    if (first < 0) report_failure(lines.failure);
    close(lines.failure);
    close(lines.announcements);

    Keeper keeper(first, lines.first_end, output.reader.get(), answer.reader.get(), *report);
    if (keeper.watch(no_limit, lines.lifeline)) return;
    signal_all({SIGTERM, SIGCONT});
    if (keeper.watch(within(launch.grace))) return;
    // A process may start another between being listed and being killed, and one that has become root cannot be killed.
    const Limit last = within(10s);
    do {
        signal_all({SIGKILL});
    } while (!keeper.watch(within(50ms)) && !last.reached());
}

}  // namespace stillclick::posix
