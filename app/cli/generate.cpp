#include <fmt/format.h>

#include <iostream>
#include <map>
#include <regex>

#include "app/cli/command.hpp"
#include "base/errors.hpp"

namespace stillclick {
namespace {

struct Entry {
    Command::Help help;
    std::vector<Option> positionals;
    std::vector<Option> options;  ///< of which only the texts may be used
};

using Entries = std::vector<Entry>;

Entries all_entries() {
    Entries entries;
    for (const auto& command : all_commands()) {
        Entry& entry = entries.emplace_back(Entry{command->help()});
        for (const Option& option : command->all_options()) {
            (option.name.starts_with('-') ? entry.options : entry.positionals).push_back(option);
        }
    }
    return entries;
}

std::string replaced(const std::string& text, const char* pattern, const char* by) {
    return std::regex_replace(text, std::regex(pattern), by);
}

std::string roff(const std::string& text) { return replaced(replaced(text, R"(\\)", R"(\e)"), "-", R"(\-)"); }

std::string man_page(const Entries& entries) {
    std::string page = fmt::format(R"(.TH STILLCLICK 1 "" "stillclick {}"
.SH NAME
stillclick \- record a task in a desktop app once, and replay it as a test
.SH SYNOPSIS
.B stillclick
.I COMMAND
[OPTIONS]
.SH DESCRIPTION
Each input is replayed only while the app still shows the recorded account, screen, target and window.
Otherwise stillclick looks again, and when in doubt it sends nothing.
.SH COMMANDS
)",
                                   STILLCLICK_VERSION);
    for (const auto& [help, positionals, options] : entries) {
        page += fmt::format(".SS {}\n{}.\n.IP\n.EX\n{}\n.EE\n", help.name, roff(help.summary), roff(help.example));
        for (const Option& each : positionals) page += fmt::format(".TP\n.I {}\n{}.\n", each.name, roff(each.help));
        for (const Option& each : options) {
            const std::string names = each.letter.empty() ? each.name : each.letter + ", " + each.name;
            page += fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}.\n", roff(names), roff(each.value), roff(each.help));
        }
    }
    return page + R"(.SH EXIT STATUS
0 passed; 1 a test failed; 2 bad usage or a bad script; 3 the machine lacks something; 130 stopped.
.SH FILES
.TP
.I .stillclick/store.db
Each version of each script, and each run with its screenshots.
.SH SEE ALSO
The manual, from
.I README.md
in the package's documentation folder.
)";
}

std::string bash_completion(const Entries& entries) {
    std::string commands;
    std::string cases;
    for (const Entry& entry : entries) {
        commands += entry.help.name + ' ';
        std::string names;
        for (const Option& option : entry.options) names += option.name + ' ';
        cases += fmt::format("        {}) words='{}--help' ;;\n", entry.help.name, names);
    }
    return fmt::format(R"sh(_stillclick() {{
    local word=${{COMP_WORDS[COMP_CWORD]}} words=
    if ((COMP_CWORD == 1)); then
        words='{}--help --version'
    elif [[ $word == -* && " ${{COMP_WORDS[*]:0:COMP_CWORD}} " != *' -- '* ]]; then
        case ${{COMP_WORDS[1]}} in
{}        esac
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}}
complete -o default -F _stillclick stillclick
)sh",
                       commands, cases);
}

/// For zsh and fish alike.
std::string single_quoted(const std::string& text) { return '\'' + replaced(text, "'", R"('\'')") + '\''; }

std::string zsh_completion(const Entries& entries) {
    std::string commands;
    std::string cases;
    for (const Entry& entry : entries) {
        commands += "    " + single_quoted(entry.help.name + ':' + entry.help.summary) + '\n';
        cases += entry.help.name + ") _arguments -S";
        for (const Option& option : entry.options) {
            const bool repeats = std::holds_alternative<std::vector<std::string>*>(option.into);
            const std::string form =
                fmt::format("{}{}[{}]{}", repeats ? "*" : "", option.name,
                            replaced(option.help, R"(:|\[|\])", R"(\$&)"), option.value.empty() ? "" : ":value:_files");
            cases += " \\\n    " + single_quoted(form);
        }
        cases += " '*:file:_files' ;;\n";
    }
    return fmt::format(R"(#compdef stillclick
local -a commands=(
{})
if ((CURRENT == 2)); then
    _describe command commands
    return
fi
shift words
((CURRENT--))
case $words[1] in
{}esac
)",
                       commands, cases);
}

std::string fish_completion(const Entries& entries) {
    std::string text;
    for (const auto& [help, positionals, options] : entries) {
        text += fmt::format("complete -c stillclick -n __fish_use_subcommand -f -a {} -d {}\n", help.name,
                            single_quoted(help.summary));
        for (const Option& option : options) {
            text += fmt::format("complete -c stillclick -n '__fish_seen_subcommand_from {}' -l {}{} -d {}\n", help.name,
                                option.name.substr(2), option.value.empty() ? "" : " -r", single_quoted(option.help));
        }
    }
    return text;
}

class GenerateCommand : public Command {
public:
    Help help() const override {
        return {"generate", "Print the man page, or completion for a shell", "source <(stillclick generate bash)"};
    }

    std::vector<Option> options() override { return {{"WHAT", "", "man, bash, zsh or fish", &what_}}; }

    Ending run() override {
        const std::map<std::string, std::string (*)(const Entries&)> makers{
            {"man", man_page}, {"bash", bash_completion}, {"zsh", zsh_completion}, {"fish", fish_completion}};
        if (!makers.contains(*what_)) throw UsageError("generate takes man, bash, zsh or fish, and not " + *what_);
        std::cout << makers.at(*what_)(all_entries());
        return Ending::passed;
    }

private:
    std::optional<std::string> what_;
};

}  // namespace

std::unique_ptr<Command> generate_command() { return std::make_unique<GenerateCommand>(); }

}  // namespace stillclick
