#pragma once

#include "platform/vnc/steering.hpp"

namespace stillclick::vnc {

/// The area of the remote screen, as one window. While it waits, it serves the viewer, if there is one.
class VncScreen : public Screen {
public:
    VncScreen(Client& client, const VncInput& input, Viewer* viewer, Steering* steering)
        : client_(client), input_(input), viewer_(viewer), steering_(steering) {}

    Scene look() override;
    bool wait_for_change(Instant deadline) override;
    void frozen(const std::function<void()>& act) override { act(); }
    bool can_freeze() const override { return false; }
    bool lists_windows() const override { return false; }

private:
    Image received() const { return client_.pixels()(input_.area()); }
    Region take_in();

    Client& client_;
    const VncInput& input_;
    Viewer* viewer_;
    Steering* steering_;
    Image shown_;
    Region behind_;  ///< where more has been received than is shown
};

}  // namespace stillclick::vnc
