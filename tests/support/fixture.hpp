#pragma once

#include "base/geometry.hpp"
#include "support/desk.hpp"

namespace stillclick::testing {

using Events = std::vector<std::string>;

/// What starts the app of that name on this system.
Command fixture_program(const std::string& name);

/// One of the apps in fixtures/, with its log, its settings and the places of its widgets.
class Fixture {
public:
    /// `name` is the file's, without `.py`. `options` are written as in a shell: `--buttons 'Save As' Export`.
    explicit Fixture(std::string name, const std::string& options = "");

    /// It stays the same whatever the options, so it can be recorded.
    Command command() const;
    /// Sets the options for the app's next start, and forgets the log and places of the last.
    void reset(const std::string& options = "");
    /// Starts the app and waits for its window.
    Child& start(Desk& desk, const Variables& extra = {}) const;

    /// The lines of the log that start with `prefix`.
    Events events(const std::string& prefix = "") const;
    /// Throws, with the log, if this line does not appear.
    void wait_for(const std::string& event) const;

    /// Where the widget is on the screen, if it is shown.
    std::optional<Rect> shown(const std::string& widget) const;
    /// Waits until it is shown.
    Rect place(const std::string& widget) const;

private:
    std::string name_;
    Scratch files_;
};

}  // namespace stillclick::testing
