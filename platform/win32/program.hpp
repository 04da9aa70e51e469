#pragma once

#include <mutex>
#include <thread>

#include "platform/common/ring.hpp"
#include "platform/external.hpp"
#include "platform/win32/api.hpp"

namespace stillclick::win32 {

class Endable : public App {
public:
    /// Ends it, if this process started it, and waits for that.
    virtual void end() = 0;
};

/// A program with all that it starts, in a job, which Windows ends with this object or with this process.
class Program : public Endable {
public:
    /// With `answers`, standard output is kept apart from standard error. The command's timeout plays no part. Throws
    /// UsageError if it cannot be started.
    Program(const External& external, bool answers);
    ~Program() override;

    std::optional<std::string> ended() override;
    bool crashed() override;
    bool owns(int process) override;
    std::string output() override;
    void end() override;

    int first_process() const { return GetProcessId(first_.get()); }
    /// Waits for the first process alone, which may leave others running. False at the limit.
    bool await_first(Limit limit) const { return wait_signalled(first_.get(), limit); }
    /// These two are of the first process, once it has ended.
    std::optional<int> exit_status() const;
    std::string ending() const;
    const auto& answer() {
        copy_output();
        return transcript_->answer;
    }

private:
    void start(const External& external, HANDLE output, HANDLE errors);
    bool is_empty() const;
    DWORD exit_code() const;
    void copy_output();

    Handle job_;
    Handle first_;
    Handle output_pipe_;
    Handle answer_pipe_;
    std::mutex mutex_;  ///< for filling the transcript
    std::unique_ptr<Transcript> transcript_ = std::make_unique<Transcript>();
    Handle quit_{CreateEventW(nullptr, TRUE, FALSE, nullptr)};
    std::thread reader_;
};

/// A process that was already running, with its descendants. It is left running.
class Attached : public Endable {
public:
    explicit Attached(int process);

    std::optional<std::string> ended() override;
    bool owns(int process) override;
    std::string output() override { return {}; }
    void end() override {}

private:
    int process_;
    Handle handle_;  ///< keeps the number from going to another process
};

}  // namespace stillclick::win32
