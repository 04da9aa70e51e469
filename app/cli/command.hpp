#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "app/runner/ending.hpp"
#include "evidence/store/store.hpp"

namespace stillclick {

/// One option or positional argument. Commands list these, so that only main.cpp pays for compiling CLI11.
struct Option {
    std::string name;   ///< `--json`, or `SCRIPT` for a positional one, which is required
    std::string value;  ///< what help calls its value: `FILE`
    std::string help;
    std::variant<bool*, std::optional<std::string>*, std::vector<std::string>*> into;
    std::string letter;     ///< a short name: `-v`
    bool optional = false;  ///< for a positional one that may be left out
};

inline Option verbose_option(bool& into) {
    return {"--verbose", "", "Show each guard's decision on standard error", &into, "-v"};
}

class Command {
public:
    struct Help {
        std::string name;
        std::string summary;
        std::string example;
    };

    virtual ~Command() = default;
    virtual Help help() const = 0;
    /// They point into this object.
    virtual std::vector<Option> options() = 0;
    /// With those that every command has.
    std::vector<Option> all_options();
    bool is_verbose() const { return verbose_; }
    /// Takes the words after `--`, as they were typed.
    virtual void take_rest(const std::vector<std::string>& words);
    virtual Ending run() = 0;
    /// Comes after run() has thrown, or in its place after bad usage, when some options may have been read.
    virtual void broke(const std::exception& /*error*/) {}

protected:
    Option store_option();
    std::filesystem::path store_file() const { return store_ ? std::filesystem::path(*store_) : nearest_store(); }
    bool names_a_store() const { return store_.has_value(); }

private:
    std::optional<std::string> store_;
    bool verbose_ = false;
};

std::unique_ptr<Command> record_command();
std::unique_ptr<Command> mcp_command();
std::unique_ptr<Command> doctor_command();
std::unique_ptr<Command> run_command();
std::unique_ptr<Command> check_command();
std::unique_ptr<Command> report_command();
std::unique_ptr<Command> log_command();
std::unique_ptr<Command> show_command();
std::unique_ptr<Command> diff_command();
std::unique_ptr<Command> restore_command();
std::unique_ptr<Command> verify_command();
std::unique_ptr<Command> prune_command();
std::unique_ptr<Command> merge_command();
std::unique_ptr<Command> settle_command();
std::unique_ptr<Command> generate_command();

/// In the order of the help.
std::vector<std::unique_ptr<Command>> all_commands();

}  // namespace stillclick
