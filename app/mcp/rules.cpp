#include "app/mcp/rules.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <regex>
#include <set>

#include "app/mcp/refusal.hpp"
#include "base/overloaded.hpp"
#include "base/text.hpp"
#include "platform/environment.hpp"
#include "schema/walk.hpp"

namespace stillclick {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view key_not_allowed = "key_not_allowed";

bool is_usual(const Chord& chord) {
    static const std::set<std::string> editing{"enter",  "tab",      "space", "backspace", "delete", "home", "end",
                                               "pageup", "pagedown", "left",  "right",     "up",     "down"};
    const auto& [held, key] = chord;
    if (held.alt || held.super) return false;
    if (editing.contains(key)) return true;
    const bool is_character = to_utf32(key).size() == 1;
    if (held.ctrl) return is_character && (held.shift ? key == "s" || key == "z" : key != "q" && key != "w");
    return is_character || (key == "escape" && !held.shift) || key == "menu" || key.starts_with('f');
}

void check_chord(const Chord& chord, const AgentOptions& options) {
    if (is_usual(chord) || std::ranges::count(options.chords, chord) > 0) return;
    throw Refusal(
        key_not_allowed,
        fmt::format("{0} is not among the allowed keys; a person can add it with --allow-keys {0}", chord.spelled()));
}

void check_held(const Modifiers& held) {
    if (held.alt || held.super) throw Refusal(key_not_allowed, "only ctrl and shift may be held for the pointer");
}

void check_text(const Template& text) {
    const auto is_control = [](unsigned char c) { return (c < ' ' && c != '\n' && c != '\t') || c == 0x7F; };
    if (std::ranges::any_of(text.source(), is_control)) {
        throw Refusal(key_not_allowed, "text may hold no control character but a line feed and a tab");
    }
}

/// With its links followed. Hidden folders hold the store and the settings of other tools.
fs::path confined(const fs::path& path) {
    std::error_code error;
    const fs::path whole = fs::weakly_canonical(fs::absolute(path), error);
    fs::path inner = whole.lexically_relative(fs::canonical(fs::current_path()));
    const auto is_hidden = [](const fs::path& part) { return part.string().starts_with('.'); };
    if (error || !stays_inside(inner) || std::any_of(inner.begin(), inner.end(), is_hidden)) {
        throw Refusal(path_not_allowed, path.string() + " is outside the working folder, or hidden");
    }
    // What is left of a link leads nowhere. Nor can a path that goes through a missing folder and back be trusted.
    if (fs::is_symlink(whole, error) || fs::is_other(whole, error) || fs::weakly_canonical(whole, error) != whole) {
        throw Refusal(path_not_allowed, path.string() + " is no ordinary file");
    }
    return inner;
}

class ConfinedPictures : public Pictures {
public:
    explicit ConfinedPictures(fs::path script) : script_(std::move(script)) {}

    std::optional<std::string> read(const std::string& file) const override {
        check_inside(script_, file);
        return FolderPictures(script_).read(file);
    }

private:
    fs::path script_;
};

[[noreturn]] void refuse_script(std::string_view what) {
    throw Refusal("script_not_allowed",
                  fmt::format("the script has {}, which is beyond an agent; a person can use stillclick run", what));
}

/// A check on a file or a variable would let the agent guess at what it holds.
void check_checks(const std::vector<Check>& checks) {
    if (!std::ranges::all_of(checks, is_on_screen)) refuse_script("a check on a command, a file or a variable");
}

void check_step(const Step& step, const AgentOptions& options) {
    check_keys(step.action, options);
    for (const auto* checks : {&step.when, &step.context, &step.then, &step.probe}) check_checks(*checks);
    std::visit(Overloaded{[](const Expect& expect) { check_checks(expect.checks); },
                          [](const HandOver& hand_over) { check_checks(hand_over.until); },
                          [](const Repeat& repeat) { check_checks(repeat.as_long_as); },
                          [](const RunFlow& run) {
                              for (const auto& [name, value] : run.vars) check_text(value);
                          },
                          [](const auto&) {}},
               step.action);
}

void check_part(const Script& part, const AgentOptions& options) {
    for (const auto& [name, value] : part.vars) check_text(Template::literal(value));
    for (const Interruption& interruption : part.interruptions) check_checks(interruption.when);
    walk(part, {.step = [&](const Step& step) { check_step(step, options); }});
}

void check_script(const Script& script, const AgentOptions& options) {
    if (!script.setup.empty() || !script.teardown.empty()) refuse_script("set-up or tear-down commands");
    if (script.home || !script.data.empty()) refuse_script("a saved HOME or a file of data");
    if (script.account && script.account->place && std::holds_alternative<CommandSucceeds>(*script.account->place)) {
        refuse_script("a command that names its account");
    }
    check_part(script, options);
    for (const auto& [path, flow] : script.flows) {
        check_part({.vars = flow.vars, .interruptions = flow.interruptions, .steps = flow.steps}, options);
    }
}

}  // namespace

void check_keys(const Action& action, const AgentOptions& options) {
    std::visit(
        [&](const auto& kind) {
            if constexpr (requires { kind.chord; }) check_chord(kind.chord, options);
            if constexpr (requires { kind.modifiers; }) check_held(kind.modifiers);
            if constexpr (requires { kind.text; }) check_text(kind.text);
        },
        action);
}

bool asks_to_sign_in(const Revision& revision) {
    static const std::regex asks(R"(\b(log|sign)[ -]?(in|on)\b|\bpassword\b|登录|密码)");
    static const std::regex is_done(
        R"(\b(logged|signed) (in|on)\b|\b(log|sign)[ -]?(out|off)\b|已登录|退出登录|当前账号)");
    constexpr size_t longest = 200;
    bool asked = false;
    const auto tells_of_a_login = [&](const std::string& text) {
        const std::string words = lowered(text.substr(0, longest));
        asked |= std::regex_search(words, asks);
        return std::regex_search(words, is_done);
    };
    for (const Window* window : revision.redacted->app_windows()) {
        if (tells_of_a_login(window->title)) return false;
    }
    for (const ListedElement& element : revision.elements) {
        if (tells_of_a_login(element.text)) return false;
        asked |= element.masked;
    }
    return asked;
}

std::string secret_named(const std::string& name, const AgentOptions& options) {
    std::string value = std::ranges::count(options.secrets, name) > 0 ? value_of(current_environment(), name) : "";
    if (value.empty()) {
        throw Refusal(
            "unknown_secret",
            fmt::format(
                "there is no secret {}; a person sets it in the server's environment and names it with --secret",
                name));
    }
    return value;
}

fs::path script_path(const std::string& given) {
    if (given.find('\0') != std::string::npos || !has_script_ending(given) || !has_script_ending(confined(given))) {
        throw Refusal(path_not_allowed, "a script's name ends in .yaml or .yml");
    }
    fs::path path = confined(given);
    std::error_code ignored;
    for (const auto& entry : fs::directory_iterator(confined(pictures_folder(path)), ignored)) {
        if (entry.is_symlink()) confined(entry.path());
    }
    return path;
}

void check_inside(const fs::path& script, const std::string& file) { confined(FolderPictures(script).path_of(file)); }

Source load_harmless(const std::string& given, Library& library, const AgentOptions& options) {
    const bool is_version = !has_script_ending(given) && Store::is_reference(given) && !fs::exists(given);
    const std::string name = is_version ? given : script_path(given).string();
    // A message about a bad sub-flow quotes it, so where each file lies is settled before it is read.
    if (const auto text = read_file(name, limits::script_bytes)) {
        const ConfinedPictures pictures(name);
        gather_files(read_with_flows(*text, name, pictures), pictures);
    }
    Source source = library.load(name);
    source.path = confined(source.path);
    check_script(source.script, options);
    return source;
}

}  // namespace stillclick
