#pragma once

#include <vector>

#include "schema/result.hpp"

namespace stillclick {

/// What the app showed at one moment: its windows and nothing else.
struct Screenshot {
    struct Pane {
        Rect box;  ///< on the screen
        Image pixels;
    };
    std::vector<Pane> panes;  ///< topmost first; a window that has not changed keeps the same pixel buffer
};

/// Is told what the player does, as it does it. These calls stand between the inputs, so they must be quick.
class Journal {
public:
    virtual ~Journal() = default;
    /// Only the line, action, description and screenshot are known yet.
    virtual void step_began(const StepResult& step) = 0;
    /// The input may be sent once this returns; if it throws, none is. It comes again if the last look fails.
    virtual void about_to_act(const StepResult& step, const Screenshot& before) = 0;
    virtual void step_ended(const StepResult& step, const Screenshot& before, const Screenshot& after) = 0;
};

}  // namespace stillclick
