#include "schema/script.hpp"

#include <fmt/format.h>

#include <charconv>

#include "base/errors.hpp"
#include "base/overloaded.hpp"
#include "base/text.hpp"

namespace stillclick {
namespace {

/// Text to type, in quotes, on one line and cut short.
std::string excerpt(const Template& text) {
    constexpr size_t longest = 60;
    const std::u32string characters = to_utf32(text.source());
    std::u32string line;
    for (const char32_t character : characters.substr(0, longest)) {
        line += character == '\n' ? U"\\n" : character == '\t' ? U"\\t" : std::u32string{std::max(character, U' ')};
    }
    return fmt::format("\"{}{}\"", to_utf8(line), characters.size() > longest ? "..." : "");
}

template <class Item>
std::string all_of(const std::vector<Item>& items) {
    std::string joined;
    for (const Item& item : items) joined += (joined.empty() ? "" : " and ") + describe(item);
    return joined;
}

std::string clause(std::string_view word, const std::optional<Target>& target) {
    return target ? fmt::format(" {} {}", word, describe(*target)) : "";
}

std::string holding(const Modifiers& modifiers) { return modifiers.any() ? " holding " + modifiers.spelled() : ""; }

std::string held(Duration hold) { return hold > 0s ? " for " + stillclick::spelled(hold) : ""; }

std::string destination(const Drag& drag) {
    if (const auto* by = std::get_if<Point>(&drag.to)) return fmt::format(" by {}, {}", by->x, by->y);
    return clause("to", std::get<Target>(drag.to));
}

std::string directions(Point notches) {
    std::vector<std::string> parts;
    if (notches.y != 0) parts.push_back(fmt::format("{} {}", notches.y > 0 ? "down" : "up", std::abs(notches.y)));
    if (notches.x != 0) parts.push_back(fmt::format("{} {}", notches.x > 0 ? "right" : "left", std::abs(notches.x)));
    return fmt::format("{}", fmt::join(parts, " and "));
}

std::string_view click_name(const Click& click) {
    if (click.count > 1) return click.count == 2 ? "double_click" : "triple_click";
    return click.button == Button::left ? "click" : click.button == Button::right ? "right_click" : "middle_click";
}

std::string with_button(Button button) {
    return button == Button::left ? "" : fmt::format(" with the {} button", name_of(button));
}

std::string about_file(const FileExists& file) {
    return fmt::format("{}file {}{}", file.exists ? "" : "no ", file.path.source(),
                       file.contains ? " containing " + describe(Label(*file.contains)) : "");
}

std::string about_command(const CommandSucceeds& check) {
    std::string text = "command";
    for (const Template& word : check.command) text += " " + normalised(word.source());
    return check.prints ? text + " printing " + describe(Label(*check.prints)) : text;
}

}  // namespace

bool RunFlow::operator==(const RunFlow& other) const = default;
bool Repeat::operator==(const Repeat& other) const = default;

bool is_on_screen(const Check& check) {
    return !std::holds_alternative<FileExists>(check) && !std::holds_alternative<CommandSucceeds>(check) &&
           !std::holds_alternative<VariableIs>(check);
}

bool is_group(const Action& action) {
    return std::holds_alternative<RunFlow>(action) || std::holds_alternative<Repeat>(action);
}

Target* target_of(Action& action) {
    const auto given = [](std::optional<Target>& target) { return target ? &*target : nullptr; };
    return std::visit(
        Overloaded{[](Click& click) { return &click.target; }, [](Hover& hover) { return &hover.target; },
                   [](Drag& drag) { return &drag.from; }, [](Read& read) { return &read.target; },
                   [](Fill& fill) { return &fill.field; }, [&](Scroll& scroll) { return given(scroll.over); },
                   [&](Type& type) { return given(type.into); }, [&](Paste& paste) { return given(paste.into); },
                   [](auto&) -> Target* { return nullptr; }},
        action);
}

bool sends_input(const Action& action) {
    return !is_group(action) && !std::holds_alternative<Expect>(action) && !std::holds_alternative<Read>(action) &&
           !std::holds_alternative<HandOver>(action);
}

Size parse_screen_size(std::string_view text) {
    constexpr int least = 200;
    constexpr int most = 8000;
    const auto side = [&](std::string_view digits) {
        int pixels = 0;
        const auto* end = std::from_chars(digits.begin(), digits.end(), pixels).ptr;
        if (end == digits.end() && pixels >= least && pixels <= most) return pixels;
        throw UsageError(
            fmt::format("\"{}\" should be a size such as 1920x1080, with {} to {} pixels a side", text, least, most));
    };
    const size_t cross = text.find('x');
    return {side(text.substr(0, cross)), side(cross == std::string_view::npos ? "" : text.substr(cross + 1))};
}

std::string_view name_of(Role role) { return role_names.at(static_cast<size_t>(role)); }

std::string_view name_of(const Action& action) {
    if (const auto* click = std::get_if<Click>(&action)) return click_name(*click);
    constexpr std::array names{"click", "hover", "drag",   "scroll", "type",      "paste",    "fill",
                               "press", "close", "expect", "read",   "hand_over", "run_flow", "repeat"};
    static_assert(names.size() == std::variant_size_v<Action>);
    return names.at(action.index());
}

bool Target::operator==(const Target& other) const = default;

std::string describe(const Label& label) {
    return std::visit(Overloaded{[](const Pattern& text) { return normalised(text.source()); },
                                 [](const Picture& picture) { return "image " + picture.file; }},
                      label);
}

std::string describe(const Target& target) {
    std::vector<std::string> words;
    if (target.checked) words.emplace_back(*target.checked ? "checked" : "unchecked");
    if (target.role) words.emplace_back(target.role == Role::text ? "text field" : name_of(*target.role));
    if (target.label) words.push_back(describe(*target.label));
    if (!target.near.empty()) words.push_back("near " + all_of(target.near));
    if (target.under) words.push_back("under " + describe(*target.under));
    for (const Target& container : target.within) words.push_back("within " + describe(container));
    if (target.nth) words.push_back(fmt::format("(number {})", *target.nth));
    if (target.at) words.push_back(fmt::format("at {}, {}", target.at->x, target.at->y));
    return fmt::format("{}", fmt::join(words, " "));
}

std::string describe(const Check& check) {
    return std::visit(Overloaded{[](const Shows& shows) { return describe(shows.target); },
                                 [](const Absent& absent) { return "no " + describe(absent.target); },
                                 [](const WindowOpen& open) { return "window " + open.title.source(); },
                                 [](const WindowClosed& closed) { return "no window " + closed.title.source(); },
                                 [](const LooksLike& looks) { return "screenshot " + looks.baseline.file; },
                                 [](const FileExists& file) { return about_file(file); },
                                 [](const CommandSucceeds& command) { return about_command(command); },
                                 [](const VariableIs& is) { return is.name + " to be " + describe(Label(is.value)); }},
                      check);
}

std::string describe(const Action& action) {
    const Overloaded object{
        [](const Click& click) {
            return describe(click.target) + (click.count > 1 ? with_button(click.button) : "") +
                   holding(click.modifiers) + held(click.hold);
        },
        [](const Hover& hover) { return describe(hover.target); },
        [](const Drag& drag) {
            return describe(drag.from) + destination(drag) + with_button(drag.button) + holding(drag.modifiers);
        },
        [](const Scroll& scroll) {
            return directions(scroll.notches) + clause("over", scroll.over) + holding(scroll.modifiers);
        },
        [](const Type& type) { return excerpt(type.text) + clause("into", type.into); },
        [](const Paste& paste) { return excerpt(paste.text) + clause("into", paste.into); },
        [](const Fill& fill) { return describe(fill.field) + " with " + excerpt(fill.text); },
        [](const Press& press) {
            return press.chord.spelled() + (press.times > 1 ? fmt::format(" {} times", press.times) : "") +
                   held(press.hold);
        },
        [](const Close& close) { return describe(Label(close.title)); },
        [](const Expect& expect) { return all_of(expect.checks); },
        [](const Read& read) { return describe(read.target) + " into " + read.into; },
        [](const HandOver& hand_over) { return excerpt(hand_over.message); },
        [](const RunFlow& flow) { return flow.file.empty() ? std::string("of its own steps") : flow.file; },
        [](const Repeat& repeat) {
            return repeat.as_long_as.empty() ? fmt::format("{} times", repeat.times)
                                             : "while " + all_of(repeat.as_long_as);
        }};
    return fmt::format("{} {}", name_of(action), std::visit(object, action));
}

}  // namespace stillclick
