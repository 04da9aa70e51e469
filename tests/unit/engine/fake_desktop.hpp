#pragma once

#include <list>
#include <map>
#include <utility>

#include "platform/input_tap.hpp"
#include "platform/widgets.hpp"
#include "player/play.hpp"
#include "recorder/record.hpp"
#include "schema/files.hpp"

namespace stillclick::testing {

/// A label or, if it does something, a button.
struct FakeItem {
    std::string text;
    Rect box;
    std::function<void()> on_click;
};

struct FakeWindow {
    WindowId id = 0;
    std::string title;
    Rect box;
    std::vector<FakeItem> items;
    WindowKind kind = WindowKind::main;
    bool ours = true;
    bool modal = false;

    FakeItem& item(const std::string& text) { return *std::ranges::find(items, text, &FakeItem::text); }
};

struct Recording {
    Script script;
    Files files;
};

/// A desktop whose time passes only while something waits, so that a race runs the same way every time.
class FakeDesktop : public Clock, Screen, Input, App, Windows, Widgets, InputTap, Journal {
public:
    std::list<FakeWindow> windows;  ///< topmost first
    WindowId focus = 1;
    std::optional<std::string> ending;
    /// Runs between the guards' decision and the last look.
    std::function<void()> before_freeze;
    std::vector<std::string> received;  ///< "click TEXT", "stray click", "type TEXT", "press KEY"
    int tree_reads = 0;

    Desktop desktop() { return {*this, *this, *this, *this, this, this}; }
    Instant now() const override { return now_; }
    void after(Duration delay, std::function<void()> event) { agenda_.emplace(now_ + delay, std::move(event)); }
    void every(Duration period, const std::function<void()>& event);

    /// Records a person who clicks at these points of the screen, `pause` apart.
    Recording record_clicks(const std::vector<Point>& points, std::optional<std::string> account = {},
                            Duration pause = 1s);
    /// Has the person move the pointer there.
    void point_at(Point point);
    RunResult replay(const Recording& recording);

private:
    Scene look() override;
    bool wait_for_change(Instant deadline) override;
    void frozen(const std::function<void()>& act) override;

    void move(Point to) override { pointer_ = to; }
    void button(Button button, bool down) override;
    void wheel(Point /*notches*/) override {}
    size_t prepare(std::u32string_view text, Instant /*deadline*/) override { return text.size(); }
    void type(std::u32string_view text) override;
    void key(std::string_view name, bool down) override;
    bool delivered(Instant /*deadline*/) override { return true; }

    std::optional<std::string> ended() override { return ending; }
    bool crashed() override { return ending && *ending != "exited with status 0"; }
    bool owns(int /*process*/) override { return true; }
    std::string output() override { return {}; }

    void bring_forward(WindowId window) override { focus = window; }
    void close(WindowId window) override { received.push_back("close " + std::to_string(window)); }
    Answer caught_up(WindowId /*window*/, Instant /*deadline*/) override { return Answer::yes; }

    std::vector<Widget> in(const Window& window, Instant deadline) override;
    bool invoke(const Widget& /*widget*/, Instant /*deadline*/) override { return false; }
    bool set_text(const Widget& /*widget*/, const std::string& /*text*/, Instant /*deadline*/) override {
        return false;
    }

    std::vector<InputEvent> take() override { return std::exchange(heard_, {}); }

    void step_began(const StepResult& /*step*/) override {}
    void about_to_act(const StepResult& /*step*/, const Screenshot& /*before*/) override { intended_ = true; }
    void step_ended(const StepResult& /*step*/, const Screenshot& /*before*/, const Screenshot& /*after*/) override {
        intended_ = false;
    }

    Instant now_ = Instant{} + 1h;
    std::multimap<Instant, std::function<void()>> agenda_;
    Point pointer_{790, 590};
    std::map<WindowId, Image> shown_;
    std::vector<InputEvent> heard_;
    bool recording_ = false;
    bool intended_ = false;
};

}  // namespace stillclick::testing
