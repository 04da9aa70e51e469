#pragma once

#include <memory>
#include <optional>
#include <string>
#include <system_error>
#include <vector>

#include "platform/desktop.hpp"
#include "platform/environment.hpp"
#include "platform/posix/helper.hpp"
#include "platform/posix/keeper.hpp"
#include "platform/posix/shared.hpp"
#include "platform/posix/wait.hpp"

namespace stillclick::posix {

/// An App whose end can be waited for.
class Watchable : public App {
public:
    /// Becomes readable once the app has ended.
    virtual int end_descriptor() const = 0;
    /// Ends it, if this process started it, and waits for that.
    virtual void end() = 0;
};

/// A program with all that it starts. A keeper process watches over them, and ends them when this object is destroyed
/// or this process dies.
class Program : public Watchable {
public:
    /// Throws std::system_error if the command cannot be started.
    explicit Program(const Launch& launch);
    ~Program() override;

    std::optional<std::string> ended() override;
    bool crashed() override;
    bool owns(int process) override;
    bool busy() override;
    std::string output() override;
    int end_descriptor() const override { return helper_->end_descriptor(); }

    /// The first line that it writes to descriptor 3 (see Launch::announces). Absent at the limit, or if it has ended.
    std::optional<std::string> announcement(Limit limit);
    /// Asks it to end, kills what is left after its grace, and waits.
    void end() override;
    /// The same without the wait.
    void ask_to_end() { lifeline_.close(); }
    bool succeeded() const { return readable(end_descriptor()) && report_->status == 0; }

    /// Waits for the first process alone, which may leave others running. False at the limit.
    bool await_first(Limit limit) const { return wait_readable({first_end_.get()}, limit); }
    /// These two are of the first process, once it has ended.
    std::optional<int> exit_status() const;
    std::string ending() const;
    /// See Launch::answers.
    const auto& answer() const { return report_->answer; }

private:
    Shared<KeeperReport> report_;
    Descriptor lifeline_;
    std::optional<Helper> helper_;
    Descriptor first_end_;
    Descriptor announcements_;
    pid_t keeper_ = 0;
};

/// For a command that the user named: throws UsageError if it cannot be started.
std::unique_ptr<Program> start_named_program(const Launch& launch);

/// A process that was already running, with its descendants. It is left running.
class Attached : public Watchable {
public:
    explicit Attached(int process);

    std::optional<std::string> ended() override;
    bool owns(int process) override;
    bool busy() override;
    std::string output() override { return {}; }
    int end_descriptor() const override { return handle_.get(); }
    void end() override {}

private:
    int process_;
    Descriptor handle_;
};

}  // namespace stillclick::posix
