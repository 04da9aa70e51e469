#pragma once

#include "platform/person.hpp"
#include "platform/win32/pump.hpp"

namespace stillclick::win32 {

class Hotkeys {
public:
    explicit Hotkeys(std::vector<Hotkey> hotkeys);
    ~Hotkeys();

private:
    std::vector<Hotkey> hotkeys_;  ///< each is registered under its index
    Pump pump_;
};

}  // namespace stillclick::win32
