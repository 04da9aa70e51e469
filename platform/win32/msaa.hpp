#pragma once

#include "platform/widgets.hpp"

namespace stillclick::win32 {

/// Widgets by Microsoft Active Accessibility.
class Msaa : public Widgets {
public:
    std::vector<Widget> in(const Window& window, Instant deadline) override;
    bool invoke(const Widget& widget, Instant deadline) override;
    bool set_text(const Widget& widget, const std::string& text, Instant deadline) override;
};

}  // namespace stillclick::win32
