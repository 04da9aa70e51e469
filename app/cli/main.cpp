#include <CLI/CLI.hpp>

#include <algorithm>
#include <span>
#include "app/cli/command.hpp"
#include "base/errors.hpp"
#include "base/log.hpp"
#include "base/overloaded.hpp"
#include "base/text.hpp"
#include "platform/host.hpp"

namespace stillclick {
namespace {

using Words = std::vector<std::string>;

void declare(CLI::App& parser, const Option& option) {
    const std::string names = option.letter.empty() ? option.name : option.letter + "," + option.name;
    if (std::holds_alternative<bool*>(option.into)) {
        parser.add_flag(names)->description(option.help)->disable_flag_override();
        return;
    }
    const bool positional = !option.name.starts_with('-');
    CLI::Option* declared = parser.add_option(names)->description(option.help)->type_name(option.value);
    declared->required(positional && !option.optional);
    if (std::holds_alternative<Words*>(option.into)) {
        declared->expected(1, -1)->allow_extra_args(positional)->take_all();
    }
}

void take(const CLI::App& parser, const Option& option) {
    const Words& words = parser.get_option(option.name)->results();
    if (words.empty()) return;
    std::visit(Overloaded{[](bool* flag) { *flag = true; }, [&](Words* all) { *all = words; },
                          [&](std::optional<std::string>* one) { *one = words.back(); }},
               option.into);
}

/// Gives the arguments, and wipes the values of `--var` from them, since any user can list a process's arguments.
Words take_arguments(std::span<char*> arguments) {
    Words words(arguments.begin(), arguments.end());
    for (size_t index = 0; index < words.size() && words[index] != "--"; ++index) {
        const std::string& word = words[index];
        const bool is_joined = word.starts_with("--var=");
        if (!is_joined && (index == 0 || words[index - 1] != "--var")) continue;
        const size_t value = word.find('=', is_joined ? word.find('=') + 1 : 0);
        if (value != std::string::npos) std::fill(arguments[index] + value + 1, arguments[index] + word.size(), '\0');
    }
    return words;
}

class Program {
public:
    Program() {
        parser_.set_version_flag("--version", "stillclick " STILLCLICK_VERSION);
        declare(parser_, verbose_option_);
        parser_.require_subcommand(0, 1)->allow_extras();
        for (const auto& command : commands_) {
            const Command::Help help = command->help();
            CLI::App& sub = *parser_.add_subcommand(help.name, help.summary)->footer("Example: " + help.example);
            for (const Option& option : command->all_options()) declare(sub, option);
        }
    }

    Ending run(const Words& words) try {
        const auto dashes = std::ranges::find(words, "--");
        parse({words.begin(), dashes});
        log::set_verbose(verbose_ || chosen_->is_verbose());
        chosen_->take_rest({dashes == words.end() ? dashes : dashes + 1, words.end()});
        return chosen_->run();
    } catch (const CLI::Success& asked_for_help) {
        parser_.exit(asked_for_help);
        return Ending::passed;
    } catch (const std::exception& error) {
        log::write(log::Level::error, error.what());
        if (chosen_ != nullptr) tell_command(error);
        return ending_of(error);
    }

private:
    void parse(const Words& words) {
        std::string problem;
        try {
            parser_.parse(Words(words.rbegin(), words.rend()));
        } catch (const CLI::Success&) {
            throw;
        } catch (const CLI::ParseError& error) {
            problem = error.what();
        }
        take_options();
        if (const Words unknown = parser_.remaining(true); !unknown.empty()) problem = not_known(unknown.front());
        if (problem.empty() && chosen_ == nullptr) throw UsageError("name a command\n" + parser_.help());
        if (problem.empty()) return;
        throw UsageError(problem + "\nSee stillclick " + (chosen_ != nullptr ? chosen_->help().name + " " : "") +
                         "--help");
    }

    void take_options() {
        take(parser_, verbose_option_);
        for (const auto& command : commands_) {
            const CLI::App& sub = *parser_.get_subcommand(command->help().name);
            if (!sub.parsed()) continue;
            chosen_ = command.get();
            for (const Option& option : command->all_options()) take(sub, option);
        }
    }

    std::string not_known(const std::string& word) const {
        Words names;
        if (chosen_ == nullptr) {
            for (const auto& command : commands_) names.push_back(command->help().name);
        } else {
            for (const Option& option : chosen_->all_options()) names.push_back(option.name);
        }
        // What follows the sign may be a secret.
        const std::string name = word.substr(0, word.find('='));
        return "\"" + name + "\" is not expected here" + did_you_mean(name, {names.begin(), names.end()});
    }

    void tell_command(const std::exception& error) const try {
        chosen_->broke(error);
    } catch (const std::exception& another) {
        if (std::string_view(another.what()) != error.what()) log::write(log::Level::error, another.what());
    }

    CLI::App parser_{"Record a task in a desktop app once, and replay it as a test.", "stillclick"};
    std::vector<std::unique_ptr<Command>> commands_ = all_commands();
    Command* chosen_ = nullptr;
    bool verbose_ = false;
    Option verbose_option_ = verbose_option(verbose_);
};

}  // namespace
}  // namespace stillclick

int main(int argc, char** argv) {
    const auto words = stillclick::take_arguments({argv + 1, argv + argc});
    stillclick::prepare_standard_streams();
    // OpenCV's threads spin between jobs, on cores that the app under test needs.
    cv::setNumThreads(0);
    return static_cast<int>(stillclick::Program().run(words));
}
