#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <fstream>
#include <iostream>
#include <random>
#include <thread>

#include "evidence/store/intent_log.hpp"
#include "support/catch.hpp"
#include "unit/store/inspect.hpp"

namespace stillclick::testing {
namespace {

int setting(const char* variable, int otherwise) {
    const char* value = std::getenv(variable);
    return value != nullptr ? std::stoi(value) : otherwise;
}

constexpr int machine_error_status = 3;

/// Runs `work` in a new process. No connection may be open, since SQLite's must not cross a fork.
pid_t spawn_writer(const std::function<void()>& work) {
    const pid_t child = fork();
    if (child != 0) {
        REQUIRE(child > 0);
        return child;
    }
    alarm(600);  // it must not outlive a test that fails
    try {
        work();
        _exit(0);
    } catch (const MachineError& error) {
        std::cerr << error.what() << '\n';
        _exit(machine_error_status);
    } catch (...) {
        _exit(1);
    }
}

/// As a shell gives it.
int exit_status_of(pid_t child) {
    int status = 0;
    REQUIRE(waitpid(child, &status, 0) == child);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

/// Stands in for the app: it counts the inputs that child processes send.
class InputCounter {
public:
    InputCounter() = default;
    ~InputCounter() { munmap(count_, sizeof *count_); }
    InputCounter(const InputCounter&) = delete;
    InputCounter& operator=(const InputCounter&) = delete;

    void send() { ++*count_; }
    int count() const { return *count_; }

private:
    std::atomic<int>* count_ =
        new (mmap(nullptr, sizeof *count_, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0)) std::atomic<int>;
};

void run_clicks(const Store& store, const Version& version, int steps, InputCounter& inputs) {
    const auto run = store.begin_run(version);
    for (int line = 1; line <= steps; ++line) {
        click(*run, line, keypad(inputs.count()), keypad(inputs.count() + 1), [&] { inputs.send(); });
    }
    run->end({.status = Status::passed});
}

/// Each input is in the store as sent or as unknown, and none that was not sent is there as sent.
void check_inputs_are_recorded(const Project& project, int inputs, int since_run = 0) {
    const auto count = [&](const std::string& condition) {
        return std::stoi(project.select("SELECT count(*) FROM steps WHERE run > ? AND " + condition, {since_run}));
    };
    const int sent = count("sent = 1");
    const int unknown = count("sent IS NULL");
    CHECK(unknown <= 1);
    CHECK(sent <= inputs);
    CHECK(inputs <= sent + unknown);
}

}  // namespace

TEST_CASE_METHOD(Project, "a kill just after an input leaves that step's outcome unknown") {
    const pid_t child = spawn_writer([&] {
        const auto run = open().begin_run(version);
        click(*run, 1);
        click(*run, 2, {}, {}, [] { raise(SIGKILL); });
    });
    REQUIRE(exit_status_of(child) == 128 + SIGKILL);
    const auto intents = IntentLog::file_of(file, select("SELECT uid FROM runs"));

    SECTION("with its intent log") {
        open();
        CHECK(select("SELECT line, status, reason, quote(sent), x FROM steps") ==
              "1|passed||1|80\n2|interrupted|outcome_unknown|NULL|80");
    }
    SECTION("and says so if the log is gone") {
        IntentLog::remove(file, select("SELECT uid FROM runs"));
        if (GENERATE(false, true)) std::ofstream(intents) << std::string(500, 'x');
        open();
        CHECK(select("SELECT message LIKE '%later steps may have run' FROM runs") == "1");
    }
    CHECK(select("SELECT status, reason FROM runs") == "interrupted|outcome_unknown");
    CHECK_FALSE(exists(intents));
    verify();
}

TEST_CASE_METHOD(Project, "kills at random moments lose nothing", "[soak]") {
    std::mt19937 random(setting("STILLCLICK_SEED", 1));
    for (int round = 0; round < setting("STILLCLICK_KILLS", 30); ++round) {
        CAPTURE(round);
        const int runs_before = std::stoi(select("SELECT coalesce(max(id), 0) FROM runs"));
        const int steps = 1 + static_cast<int>(random() % 60);
        const std::chrono::microseconds moment(random() % (round % 2 == 0 ? 10'000 : 120'000));
        InputCounter inputs;
        const pid_t child = spawn_writer([&] {
            for (int edit = 0;; ++edit) {
                const Store store = open();
                const std::string text = std::to_string(round) + "." + std::to_string(edit);
                run_clicks(store, store.add_version(folder / "flow.yaml", text, {{"a.png", text}}), steps, inputs);
            }
        });
        std::this_thread::sleep_for(moment);  // this picks the moment; any moment must do
        kill(child, SIGKILL);
        REQUIRE(exit_status_of(child) == 128 + SIGKILL);

        CHECK_NOTHROW(open().load("flow@" + select("SELECT max(number) FROM versions")));
        CHECK(select("SELECT id FROM runs WHERE status NOT IN ('passed', 'interrupted')").empty());
        check_inputs_are_recorded(*this, inputs.count(), runs_before);
    }
    open().begin_run(version)->end({.status = Status::passed});
    CHECK(std::distance(std::filesystem::directory_iterator(file.parent_path()), {}) == 2);  // no log is left over
    verify();
}

TEST_CASE_METHOD(Project, "many processes make one store and write to it at once", "[soak]") {
    const int writers = setting("STILLCLICK_WRITERS", 8);
    const int runs = setting("STILLCLICK_RUNS", 4);
    constexpr int steps = 10;
    remove_all(file.parent_path());
    InputCounter inputs;
    std::vector<pid_t> children(writers);
    for (pid_t& child : children) {
        child = spawn_writer([&] {
            for (int run = 0; run < runs; ++run) {
                const Store store = open();
                run_clicks(store, store.add_version(folder / "flow.yaml", std::to_string(run), {}), steps, inputs);
            }
        });
    }
    for (const pid_t child : children) CHECK(exit_status_of(child) == 0);
    CHECK(select("SELECT count(*) FROM versions") == std::to_string(runs));
    CHECK(select("SELECT status, count(*) FROM runs GROUP BY status") == "passed|" + std::to_string(writers * runs));
    CHECK(select("SELECT count(*) FROM panes") == std::to_string(2 * writers * runs * steps));
    check_inputs_are_recorded(*this, inputs.count());
    verify();
}

TEST_CASE_METHOD(Project, "a disk that fills up stops the run, and no input goes unrecorded") {
    const rlim_t room = GENERATE(0, 40'000, 100'000, 400'000);
    InputCounter inputs;
    const pid_t child = spawn_writer([&] {
        close(STDERR_FILENO);
        signal(SIGXFSZ, SIG_IGN);
        const rlimit limit{room, room};
        setrlimit(RLIMIT_FSIZE, &limit);
        run_clicks(open(), version, 100'000, inputs);
    });
    CHECK(exit_status_of(child) == machine_error_status);
    open();
    check_inputs_are_recorded(*this, inputs.count());
    verify();
}

}  // namespace stillclick::testing
