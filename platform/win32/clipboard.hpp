#pragma once

#include "platform/win32/stack.hpp"

namespace stillclick::win32 {

class Win32Clipboard : public Clipboard {
public:
    explicit Win32Clipboard(Ownership ours) : ours_(std::move(ours)) {}

    /// Windows has no selection for a middle click.
    std::optional<std::string> text(bool selection, Instant deadline) override;
    bool lend(const std::string& text, const std::function<void()>& paste, Instant deadline) override;

private:
    void await_app(Instant deadline) const;

    Ownership ours_;
};

}  // namespace stillclick::win32
