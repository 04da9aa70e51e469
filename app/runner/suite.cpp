#include "app/runner/suite.hpp"

#include <fmt/format.h>

#include <future>
#include <mutex>
#include <sstream>

#include "evidence/report/verdict.hpp"
#include "platform/stop.hpp"

namespace stillclick {
namespace {

class Suite {
public:
    Suite(const std::vector<Test>& tests, const SuiteOptions& suite, const ReplayOptions& options, Library& library,
          Console& console)
        : tests_(tests),
          suite_(suite),
          options_(options),
          library_(library),
          console_(console),
          outcomes_(tests.size()) {}

    std::vector<Replayed> run() {
        const Instant began = std::chrono::steady_clock::now();
        std::vector<std::future<void>> workers(worker_count());
        for (auto& worker : workers) worker = std::async(std::launch::async, [this] { work(); });
        for (auto& worker : workers) {
            if (suite_.limit && worker.wait_until(began + *suite_.limit) == std::future_status::timeout) {
                out_of_time_ = true;
                request_stop();
            }
            worker.get();
        }
        console_.set_progress("");
        for (; next_ < tests_.size(); ++next_) outcomes_[next_] = not_run(tests_[next_]);
        if (out_of_time_) blame_the_limit();
        return std::move(outcomes_);
    }

private:
    size_t worker_count() const { return std::min<size_t>(suite_.workers, tests_.size()); }

    void work() {
        while (const std::optional<size_t> index = take()) {
            Replayed outcome = with_retries(tests_[*index]);
            const std::lock_guard lock(mutex_);
            running_.erase(*index);
            ++ended_;
            if (outcome.ending != Ending::passed) ++failures_;
            outcomes_[*index] = std::move(outcome);
            show_progress();
        }
    }

    std::optional<size_t> take() {
        const std::lock_guard lock(mutex_);
        const bool enough_failed = suite_.most_failures > 0 && failures_ >= suite_.most_failures;
        if (next_ == tests_.size() || enough_failed || stop_requested()) return std::nullopt;
        running_.insert(next_);
        show_progress();
        return next_++;
    }

    void show_progress() {
        if (tests_.size() < 2) return;
        std::string line = fmt::format("[{}/{}]", ended_, tests_.size());
        if (failures_ > 0) line += fmt::format(" {} failed", failures_);
        if (worker_count() > 1) {
            for (const size_t index : running_) line += "  " + title_of(tests_[index].label);
        }
        console_.set_progress(line);
    }

    Replayed with_retries(Test test) {
        std::vector<ReportedRun> reported;
        for (;;) {
            Replayed outcome = attempt(test);
            reported.insert(reported.end(), outcome.reported.begin(), outcome.reported.end());
            // A bad script stays bad.
            const bool may_mend = outcome.ending == Ending::failed || outcome.ending == Ending::machine;
            if (!may_mend || std::ssize(test.label.earlier) == suite_.retries || stop_requested()) {
                outcome.reported = std::move(reported);
                return outcome;
            }
            outcome.result.earlier.clear();
            test.label.earlier.push_back(std::move(outcome.result));
        }
    }

    Replayed attempt(const Test& test) {
        if (worker_count() == 1) return replay(test, options_, library_, console_);
        const std::unique_lock turn = turn_for(test);
        // Each run's lines are shown together, once it has ended.
        std::ostringstream text;
        Console own(text, {.colour = console_.style().colour});
        Replayed outcome = replay(test, options_, library_, own);
        const std::lock_guard lock(mutex_);
        console_.show(text.str());
        return outcome;
    }

    /// There is one real desktop, and a script can be rewritten by one run at a time.
    std::unique_lock<std::mutex> turn_for(const Test& test) {
        if (!test.attaches && !options_.writes()) return {};
        std::unique_lock lock(mutex_);
        std::mutex& turn = turns_[test.attaches ? "" : test.label.script];
        lock.unlock();
        return std::unique_lock(turn);
    }

    Replayed not_run(const Test& test) const {
        Replayed outcome{test.label, stop_requested() ? Ending::stopped : Ending::failed};
        outcome.result.status = Status::skipped;
        outcome.result.message =
            stop_requested() ? "not run, as the suite was stopped" : "not run, as others had failed";
        return outcome;
    }

    /// Nobody asked to stop: the suite has failed.
    void blame_the_limit() {
        const std::string message = fmt::format("the suite reached its limit of {}", spelled(*suite_.limit));
        for (Replayed& outcome : outcomes_) {
            if (outcome.ending != Ending::stopped) continue;
            outcome.ending = Ending::failed;
            outcome.result.message = message;
        }
        console_.show("\nStopped: " + message + ".\n");
    }

    const std::vector<Test>& tests_;
    const SuiteOptions& suite_;
    const ReplayOptions& options_;
    Library& library_;
    bool out_of_time_ = false;

    std::mutex mutex_;  ///< for all that follows
    Console& console_;
    std::vector<Replayed> outcomes_;
    std::set<size_t> running_;
    std::map<std::string, std::mutex> turns_;
    size_t next_ = 0;
    size_t ended_ = 0;
    int failures_ = 0;
};

}  // namespace

std::vector<Replayed> run_suite(const std::vector<Test>& tests, const SuiteOptions& suite, const ReplayOptions& options,
                                Library& library, Console& console) {
    return Suite(tests, suite, options, library, console).run();
}

}  // namespace stillclick
