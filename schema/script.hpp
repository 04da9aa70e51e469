#pragma once

#include <array>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/geometry.hpp"
#include "base/time.hpp"
#include "schema/keys.hpp"
#include "schema/pattern.hpp"

namespace stillclick {

/// The kinds of thing on a screen, the same on every platform. `text` is a field to type in, `item` a row or cell of
/// a list, `menu` a menu's title or entry, and `area` a surface with nothing to name it by, such as a canvas.
enum class Role { button, text, checkbox, radio, combobox, slider, tab, menu, item, link, label, area };

/// In the order of Role.
constexpr std::array<std::string_view, 12> role_names{"button", "text", "checkbox", "radio", "combobox", "slider",
                                                      "tab",    "menu", "item",     "link",  "label",    "area"};

std::string_view name_of(Role role);

/// A PNG file among the script's pictures.
struct Picture {
    std::string file;
    bool operator==(const Picture&) const = default;
};

/// What something says or looks like.
using Label = std::variant<Pattern, Picture>;

/// A description of one thing in a window. It has a label, a role or both.
struct Target {
    std::optional<Label> label;  ///< `text` or `image`
    std::optional<Role> role;
    std::vector<Label> near;      ///< the captions that it belongs with; all of these must be
    std::optional<Label> under;   ///< the heading of its column or section, or its parent in a tree
    std::vector<Target> within;   ///< containers that it lies in
    std::optional<int> nth;       ///< which of several twins, in reading order from 1
    std::optional<bool> checked;  ///< whether it is ticked
    std::optional<Point> at;      ///< the point to act on, from its top left corner
    bool operator==(const Target& other) const;
};

// Checks: what `expect`, `then` and `context` hold.

struct Shows {
    Target target;
    bool operator==(const Shows&) const = default;
};

struct Absent {
    Target target;
    bool operator==(const Absent&) const = default;
};

struct WindowOpen {
    Pattern title;
    bool operator==(const WindowOpen&) const = default;
};

struct WindowClosed {
    Pattern title;
    bool operator==(const WindowClosed&) const = default;
};

/// The window has the pixels of the baseline, the masks aside.
struct LooksLike {
    Picture baseline;
    std::vector<Rect> masks;
    bool operator==(const LooksLike&) const = default;
};

struct FileExists {
    Template path;  ///< from the script's folder
    std::optional<Pattern> contains;
    bool exists = true;
    bool operator==(const FileExists&) const = default;
};

struct CommandSucceeds {
    std::vector<Template> command;
    std::optional<Pattern> prints;  ///< all of its standard output
    bool operator==(const CommandSucceeds&) const = default;
};

struct VariableIs {
    std::string name;
    Pattern value;
    bool operator==(const VariableIs&) const = default;
};

using Check = std::variant<Shows, Absent, WindowOpen, WindowClosed, LooksLike, FileExists, CommandSucceeds, VariableIs>;

/// False for a check on a file, a command or a variable.
bool is_on_screen(const Check& check);

// Actions.

struct Click {
    Target target;
    Button button = Button::left;
    int count = 1;  ///< up to 3
    Modifiers modifiers;
    Duration hold{};  ///< how long the button stays down, for a long press
    bool operator==(const Click&) const = default;
};

struct Hover {
    Target target;
    bool operator==(const Hover&) const = default;
};

struct Drag {
    Target from;
    std::variant<Target, Point> to;  ///< `to` a target, or `by` a distance
    Button button = Button::left;
    Modifiers modifiers;
    std::vector<Point> through;  ///< the corners of its path, from its start
    bool operator==(const Drag&) const = default;
};

struct Scroll {
    std::optional<Target> over;  ///< the middle of the window if absent
    Point notches;               ///< right and down are positive
    Modifiers modifiers;
    bool operator==(const Scroll&) const = default;
};

struct Type {
    Template text;
    std::optional<Target> into;  ///< the field that must already have the focus
    bool operator==(const Type&) const = default;
};

struct Paste {
    Template text;
    std::optional<Target> into;
    Chord chord{{.ctrl = true}, "v"};
    bool operator==(const Paste&) const = default;
};

/// Clicks a field and replaces its text.
struct Fill {
    Target field;
    Template text;
    bool operator==(const Fill&) const = default;
};

struct Press {
    Chord chord;
    int times = 1;
    Duration hold{};  ///< how long the key stays down
    bool operator==(const Press&) const = default;
};

/// Asks a window to close, as the button on its frame does.
struct Close {
    Pattern title;
    bool operator==(const Close&) const = default;
};

struct Expect {
    std::vector<Check> checks;
    bool operator==(const Expect&) const = default;
};

/// Gives a variable the text of the target or, if its label has one `*`, what that stands for.
struct Read {
    Target target;
    std::string into;
    bool operator==(const Read&) const = default;
};

/// Waits for a person to make the checks hold.
struct HandOver {
    Template message;
    std::vector<Check> until;
    bool operator==(const HandOver&) const = default;
};

struct Step;

/// Plays the steps of another file, or else its own.
struct RunFlow {
    std::string file;  ///< from the folder of the file that names it
    std::map<std::string, Template> vars;
    std::vector<Step> steps;
    bool operator==(const RunFlow& other) const;
};

struct Repeat {
    int times = 1;  ///< with a condition, the most that it may take
    std::vector<Check> as_long_as;
    std::vector<Step> steps;
    bool operator==(const Repeat& other) const;
};

using Action =
    std::variant<Click, Hover, Drag, Scroll, Type, Paste, Fill, Press, Close, Expect, Read, HandOver, RunFlow, Repeat>;

/// What the pointer goes to, or the field that keys are for, if the action names one.
Target* target_of(Action& action);
bool sends_input(const Action& action);
/// Whether it only plays other steps.
bool is_group(const Action& action);

struct Step {
    Action action;
    std::optional<Pattern> window;  ///< the title; any window of the app if absent
    bool in_popup = false;          ///< `in: popup`: in a menu or drop-down list of that window
    std::optional<Rect> region;     ///< the target in its window, when recorded
    std::string screenshot;         ///< picture_name() of that window, when recorded; or empty
    std::vector<Check> context;     ///< must hold in that window before the input, as a dialog's message must
    std::vector<Check> then;        ///< what the input must bring about
    bool needs_account = true;      ///< false for `account: none`: the app shows none here, as before a login
    bool via_accessibility = false;
    std::optional<Duration> timeout;
    int line = 0;
    std::vector<Check> when;       ///< it is skipped unless these hold
    bool optional = false;         ///< it is skipped if what it needs does not show
    std::optional<Template> once;  ///< the key of work that must never be done twice
    std::vector<Check> probe;      ///< these hold if that work is done
    bool operator==(const Step&) const = default;
};

/// The account that the app must show. In `place`, the variable `${account}` stands for the name.
struct Account {
    Template name;
    /// `account_in`: the title of a window, text in one, or a command that prints the name. If absent, the name
    /// counts only where it plainly is that of the signed-in account.
    std::optional<std::variant<WindowOpen, Shows, CommandSucceeds>> place;
    bool operator==(const Account&) const = default;
};

/// A pop-up that may appear at any time, and the steps that dismiss it.
struct Interruption {
    std::vector<Check> when;
    std::vector<Step> dismiss;
    bool operator==(const Interruption&) const = default;
};

/// What a script takes from a file that it runs with `run_flow`.
struct Subflow {
    std::map<std::string, std::string> vars;
    std::vector<Interruption> interruptions;
    std::vector<Step> steps;
    bool operator==(const Subflow&) const = default;
};

struct ScreenSetup {
    Size size{1920, 1080};
    double scale = 1;
    std::optional<Rect> area;  ///< the part of a remote screen that counts as the app; all of it if absent
    bool operator==(const ScreenSetup&) const = default;
};

/// Reads `1920x1080`. Throws UsageError.
Size parse_screen_size(std::string_view text);

/// A command that runs before or after the steps.
struct Hook {
    std::vector<Template> command;
    Duration timeout = 60s;
    bool operator==(const Hook&) const = default;
};

struct Script {
    std::string name;
    std::vector<std::string> tags;  ///< without an `@`
    std::vector<Template> app;
    std::optional<Template> folder;  ///< the app's working folder, from the script's
    std::optional<Pattern> attach;   ///< the title of an app that is already running, in place of `app`
    ScreenSetup screen;
    std::optional<Account> account;
    std::map<std::string, std::string> vars;
    std::vector<std::string> secrets;
    std::string data;  ///< a CSV file, from the script's folder, with a run's variables in each row; or empty
    std::optional<Template> home;  ///< a saved HOME to start from, from the script's folder
    std::vector<Hook> setup;
    std::vector<Hook> teardown;
    std::vector<Interruption> interruptions;
    std::vector<Step> steps;
    std::vector<std::string> allow;  ///< other programs whose windows count as the app's
    /// Those that it runs at any depth, by flow_path(). Only a script that was read with its pictures has them.
    std::map<std::string, Subflow> flows;
    bool operator==(const Script&) const = default;
};

/// The key that names an action in a script: `click`, `double_click`, `type`.
std::string_view name_of(const Action& action);

/// One short line for people, as the script spells it, so with the names of variables and not their values.
std::string describe(const Label& label);
std::string describe(const Target& target);
std::string describe(const Check& check);
std::string describe(const Action& action);

}  // namespace stillclick
