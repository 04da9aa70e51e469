#pragma once

#include "platform/region.hpp"
#include "platform/win32/camera.hpp"
#include "platform/win32/gate.hpp"

namespace stillclick::win32 {

/// Windows tells no other program of what is drawn, so changes are found by reading the screen again.
class Win32Screen : public Screen {
public:
    Win32Screen(Ownership ours, App& app, Gate& gate) : stack_(std::move(ours)), app_(app), gate_(gate) {}

    Scene look() override;
    bool wait_for_change(Instant deadline) override;
    void frozen(const std::function<void()>& act) override;
    bool can_freeze() const override { return false; }

private:
    /// Where another program's window was, and may still be seen as it fades or until the app has painted.
    struct Afterimage {
        WindowId on;
        Rect box;
        Instant until;
    };

    /// The screen now, with its changes from the last look.
    Scene observe();
    WindowId settled_focus(const std::vector<TopLevel>& stack);
    void note_afterimages(const std::vector<TopLevel>& stack);
    void develop(Window& window, const Image& shot, const Region& covers) const;

    Stack stack_;
    App& app_;
    Gate& gate_;
    Camera camera_;
    Scene published_;
    std::map<WindowId, Region> foreign_covers_;
    std::vector<Afterimage> afterimages_;
    Instant stranger_had_focus_;
    bool end_seen_ = false;
};

}  // namespace stillclick::win32
