#include <fmt/core.h>

#include <random>

#include "schema/amend.hpp"
#include "schema/yaml.hpp"
#include "support/catch.hpp"

namespace stillclick {
namespace {

/// Makes scripts of every shape, out of the text that YAML and patterns find hardest.
class Maker {
public:
    explicit Maker(unsigned seed) : random_(seed) {}

    int number(int least, int most) { return std::uniform_int_distribution(least, most)(random_); }
    bool coin() { return number(0, 1) == 1; }

    std::string text() {
        using namespace std::string_literals;
        static const std::vector<std::string> parts{
            "a",    "Save", " ",      "  ",     ":",      ": ",     "#",      " #", " #1",  "-",  "- ",   "--",
            "---",  "...",  "?",      "? ",     ",",      "[",      "]",      "{",  "}",    "&",  "*",    "!",
            "|",    ">",    "'",      "\"",     "%",      "@",      "`",      "\\", "$",    "${", "${A}", "~",
            "null", "No",   "true",   "007",    "1.10",   "=",      "<<",     "\n", "\r",   "\t", "\0"s,  "\x04",
            "\x1b", "\x7f", "\u0085", "\u00a0", "\u2028", "\ufeff", "\ufffd", "é",  "确认", "😀", "…"};
        std::string made;
        for (int count = number(0, 4); count > 0; --count) made += parts[number(0, static_cast<int>(parts.size()) - 1)];
        return made;
    }

    Pattern pattern() {
        const Pattern made = Pattern::generalised(text(), {{"Save", "*"}, {"é", "${NAME}"}});
        return made.matches("") ? pattern() : made;
    }
    Template words() { return Template::generalised(text(), {{"é", "${NAME}"}}); }
    Point point() { return {number(-50, 50), number(1, 50)}; }
    Rect box() { return {point(), Size(number(1, 90), number(1, 90))}; }
    Picture picture() { return {"pic" + text() + ".png"}; }
    Label label() { return coin() ? Label(pattern()) : picture(); }
    Modifiers modifiers() { return coin() ? Modifiers() : Modifiers{coin(), coin(), coin(), coin()}; }
    Button button() { return static_cast<Button>(number(0, 2)); }

    Chord chord() {
        static const std::vector<std::string> keys{"a", "+", "-", "*",     "#",   ":",   "_",
                                                   "~", "7", "ß", "enter", "f12", "ctrl"};
        return {modifiers(), keys[number(0, static_cast<int>(keys.size()) - 1)]};
    }

    template <class T>
    std::optional<T> maybe(T value) {
        return number(0, 2) == 0 ? std::optional(value) : std::nullopt;
    }

    template <class T>
    std::vector<T> several(T (Maker::*make)(), int least = 0) {
        std::vector<T> made;
        for (int count = number(least, 3); count > 0; --count) made.push_back((this->*make)());
        return made;
    }

    Target target() {
        if (coin()) return {.label = label()};
        return {maybe(label()),
                static_cast<Role>(number(0, 11)),
                several(&Maker::label),
                maybe(label()),
                coin() ? std::vector<Target>{} : std::vector{target()},
                maybe(number(1, 9)),
                maybe(coin()),
                maybe(point())};
    }

    Check check() {
        switch (number(0, 5)) {
            case 0:
                return Absent{target()};
            case 1:
                return WindowOpen{Pattern::literal(text())};
            case 2:
                return WindowClosed{pattern()};
            case 3:
                return LooksLike{picture(), several(&Maker::box)};
            default:
                return Shows{target()};
        }
    }

    Check any_check() {
        switch (number(0, 6)) {
            case 0:
                return coin() ? FileExists{words(), maybe(pattern())} : FileExists{words(), {}, false};
            case 1:
                return CommandSucceeds{{Template::literal("sh" + text()), words()}, maybe(pattern())};
            case 2:
                return VariableIs{"null", pattern()};
            default:
                return check();
        }
    }

    Action group() {
        ++depth_;
        const std::vector<Step> steps = several(&Maker::step, 1);
        --depth_;
        if (coin()) return Repeat{number(1, 9), several(&Maker::any_check), steps};
        RunFlow run = coin() ? RunFlow{.file = "../log in: 1.yaml"} : RunFlow{.steps = steps};
        if (coin()) run.vars = {{"NAME", words()}, {"No", words()}};
        return run;
    }

    Action action() {
        switch (number(0, depth_ < 2 ? 12 : 11)) {
            case 10:
                return Read{target(), "true"};
            case 11:
                return HandOver{words(), several(&Maker::any_check, 1)};
            case 12:
                return group();
            case 0:
                return Hover{target()};
            case 1:
                return Drag{target(), coin() ? decltype(Drag::to)(target()) : point(), button(), modifiers(),
                            several(&Maker::point)};
            case 2:
                return Scroll{maybe(target()), coin() ? point() : Point(coin() ? 1 : -1, 0), modifiers()};
            case 3:
                return Type{words(), maybe(target())};
            case 4:
                return coin() ? Paste{words()} : Paste{words(), target(), chord()};
            case 5:
                return Fill{target(), words()};
            case 6:
                return coin() ? Press{chord(), number(1, 2)} : Press{chord(), 1, 1500ms};
            case 7:
                return Expect{several(&Maker::any_check, 1)};
            default:
                return coin() ? Click{target(), button(), number(1, 3), modifiers()}
                              : Click{target(), button(), 1, modifiers(), 2s};
        }
    }

    Step step() {
        Step made{action(),
                  maybe(pattern()),
                  coin(),
                  maybe(box()),
                  coin() ? "0123456789e1" : "",
                  several(&Maker::check),
                  several(&Maker::check),
                  coin(),
                  coin(),
                  maybe<Duration>(number(1, 400) * 250ms)};
        if (number(0, 3) == 0) made.when = several(&Maker::any_check);
        if (!sends_input(made.action)) {
            made.context.clear();
            made.then.clear();
            return made;
        }
        made.optional = coin();
        made.once = maybe(Template::literal("key" + text()));
        if (made.once) made.probe = several(&Maker::any_check);
        return made;
    }

    Interruption interruption() { return {several(&Maker::check, 1), several(&Maker::step, 1)}; }

    Script script() {
        Script made{.name = text(), .interruptions = several(&Maker::interruption), .steps = several(&Maker::step)};
        if (coin()) {
            made.app = {Template::literal("app" + text()), words()};
            made.folder = maybe(words());
        } else {
            made.attach = maybe(pattern());
        }
        if (coin()) made.screen = {{number(200, 4000), number(200, 4000)}, number(2, 12) / 4.0};
        if (coin()) made.screen.area = Rect(number(0, 99), number(0, 99), number(1, 999), number(1, 999));
        if (coin()) made.account = {Template::literal("a" + text())};
        if (made.account && coin()) made.account->place = WindowOpen{Pattern::parse("* - ${account}")};
        if (made.account && coin()) made.account->place = CommandSucceeds{{Template::literal("whoami"), words()}};
        if (coin()) made.allow = {text()};
        if (coin()) made.vars = {{"NAME", text()}, {"null", text()}};
        if (coin()) made.secrets = {"PASSWORD"};
        return made;
    }

private:
    std::mt19937 random_;
    int depth_ = 0;
};

void forget_lines(std::vector<Step>& steps) {
    for (Step& step : steps) {
        step.line = 0;
        if (auto* run = std::get_if<RunFlow>(&step.action)) forget_lines(run->steps);
        if (auto* repeat = std::get_if<Repeat>(&step.action)) forget_lines(repeat->steps);
    }
}

Script without_lines(Script script) {
    forget_lines(script.steps);
    for (Interruption& interruption : script.interruptions) forget_lines(interruption.dismiss);
    return script;
}

TEST_CASE("any script is read back as it was written") {
    for (unsigned seed = 0; seed < 1500; ++seed) {
        const Script script = Maker(seed).script();
        const std::string text = write_script(script);
        CAPTURE(seed, text);
        REQUIRE(without_lines(read_script(text, "flow.yaml")) == script);
    }
}

TEST_CASE("any text survives as a literal, bound or expanded") {
    Maker make(1);
    for (int i = 0; i < 5000; ++i) {
        const std::string text = make.text();
        const std::string value = make.text();
        CAPTURE(text, value);
        REQUIRE(Template::parse(Template::literal(text).source()).expand({}) == text);
        REQUIRE(Template::generalised(fmt::format("{0}\x01{0}", text), {{"\x01", "${V}"}}).expand({{"V", value}}) ==
                fmt::format("{0}{1}{0}", text, value));
        REQUIRE(Pattern::literal(text).exact());
        REQUIRE(Pattern::literal(text).matches(text));
        REQUIRE(Pattern::generalised(text + "\x01", {{"\x01", "${V}"}}).bound({{"V", value}}) ==
                Pattern::literal(text + value));
    }
}

TEST_CASE("an amendment changes its own keys and no others") {
    for (unsigned seed = 0; seed < 400; ++seed) {
        Maker make(seed);
        Script script{.steps = make.several(&Maker::step, 1)};
        const std::string text = write_script(script);
        std::vector<Amendment> amendments;
        for (Step& step : script.steps) {
            Amendment amendment{amendments.size()};
            if (sends_input(step.action)) {
                amendment = {amendments.size(), make.maybe(make.box()), make.maybe<std::string>("00ff"),
                             make.maybe(make.several(&Maker::check))};
            }
            if (amendment.region) step.region = amendment.region;
            step.screenshot = amendment.screenshot.value_or(step.screenshot);
            step.then = amendment.then.value_or(step.then);
            amendments.push_back(amendment);
        }
        CAPTURE(seed, text);
        const Script changed = without_lines(read_script(amended(text, amendments), "flow.yaml"));
        for (size_t i = 0; i < script.steps.size(); ++i) {
            REQUIRE(std::ranges::is_permutation(changed.steps[i].then, script.steps[i].then));
            script.steps[i].then = changed.steps[i].then;
        }
        REQUIRE(changed == script);
    }
}

TEST_CASE("a mangled script is read or refused with its place, and nothing else") {
    for (unsigned seed = 0; seed < 1500; ++seed) {
        Maker make(seed);
        std::string text = write_script({.steps = make.several(&Maker::step, 1)});
        text.replace(make.number(0, static_cast<int>(text.size())), make.number(0, 3), make.text());
        CAPTURE(seed, text);
        try {
            const Script script = without_lines(read_script(text, "flow.yaml"));
            REQUIRE(without_lines(read_script(write_script(script), "flow.yaml")) == script);
        } catch (const UsageError& error) {
            REQUIRE(std::string_view(error.what()).starts_with("flow.yaml:"));
        }
    }
}

}  // namespace
}  // namespace stillclick
