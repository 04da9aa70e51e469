#pragma once

#include "perception/elements/observation.hpp"

namespace stillclick {

/// Whether a window shows these glyphs more often than it did before. Text that has only moved, changed colour or
/// come out from behind another window is not new.
bool is_new(const Ink& ink, const View& now, const Observation& before, WindowId window);

/// The marks of the window that are new in that sense.
std::vector<Rect> new_marks(const View& now, const Observation& before, WindowId window);

}  // namespace stillclick
