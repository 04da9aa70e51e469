#include <fmt/core.h>

#include <iostream>

#include "app/cli/command.hpp"
#include "app/runner/library.hpp"

namespace stillclick {
namespace {

class CheckCommand : public Command {
public:
    Help help() const override {
        return {"check", "Find mistakes in scripts and their pictures, without running them", "stillclick check tests"};
    }

    std::vector<Option> options() override {
        return {{"SCRIPT", "", "Scripts, folders of them, or versions such as flow@3", &arguments_}, store_option()};
    }

    Ending run() override {
        Library library(store_file());
        for (const std::string& argument : arguments_) {
            attempt([&] {
                for (const std::string& script : scripts_named_by(argument)) attempt([&] { check(script, library); });
            });
        }
        return ending_;
    }

private:
    static void check(const std::string& script, Library& library) {
        const size_t steps = library.read(script).script.steps.size();
        std::cout << fmt::format("{}: ok, {} step{}\n", script, steps, steps == 1 ? "" : "s");
    }

    void attempt(const std::function<void()>& work) {
        try {
            work();
        } catch (const UsageError& error) {
            std::cerr << error.what() << '\n';  // bare, for editors that jump to file:line:column
            ending_ = Ending::bad_usage;
        }
    }

    std::vector<std::string> arguments_;
    Ending ending_ = Ending::passed;
};

}  // namespace

std::unique_ptr<Command> check_command() { return std::make_unique<CheckCommand>(); }

}  // namespace stillclick
