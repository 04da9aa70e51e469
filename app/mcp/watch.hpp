#pragma once

#include "player/flow/stage.hpp"
#include "recorder/live_areas.hpp"

namespace stillclick {

/// The screen as an agent's stage has it. From each look, whoever takes it, it learns what moves by itself. Its waits
/// throw Stopped once the call in hand is abandoned, and no input is begun from then on.
class Watch : private Screen {
public:
    Watch(Desktop desktop, std::function<bool()> abandoned);

    Stage& stage() { return stage_; }
    AreasByWindow live_areas() const { return live_.areas(); }
    void note_input();
    /// When a window last came or went, or anything changed in one that does not move by itself.
    Instant last_change() const { return std::max(stage_.observer.last_change(), windows_changed_); }

    /// Takes in what has changed, without waiting, and says whether the app is still.
    bool glance();
    /// Waits until the app has been still for a moment. It returns, and does not throw, if the call is abandoned.
    /// `meanwhile` may work ahead on what is likely to stay.
    SharedObservation at_rest(const std::function<void(const Observation&)>& meanwhile);

private:
    Scene look() override;
    bool wait_for_change(Instant deadline) override;
    void frozen(const std::function<void()>& act) override;
    bool can_freeze() const override { return screen_.can_freeze(); }
    bool lists_windows() const override { return screen_.lists_windows(); }

    void review();
    bool is_abandoned() const;
    void heed() const;

    Screen& screen_;
    std::function<bool()> abandoned_;
    Stage stage_;
    LiveAreas live_;
    Instant reviewed_;
    Instant last_input_;
    Instant windows_changed_;
    size_t windows_ = 0;
};

}  // namespace stillclick
