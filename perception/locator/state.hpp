#pragma once

#include "perception/locator/query.hpp"
#include "schema/result.hpp"

namespace stillclick {

/// Of the contrast that a label had. Disabled or dimmed text has about half.
inline constexpr double least_recorded_contrast = 0.7;

struct Objection {
    Reason reason;
    std::string seen;
    bool may_be_hover = false;  ///< the pointer being on it, or off it, could explain this
};

/// Whether the ink is greyer than the window's ordinary text, as that of a disabled control is.
bool is_dim(const Ink& ink, const View& view);

/// Whether the thing is ticked, if that can be told.
std::optional<bool> is_checked(const Match& match, const View& view);

/// Whether the thing has no label to be greyed out, and another fill than was recorded. Only its toolkit can then tell
/// focus from being disabled.
bool has_other_fill(const Query& query, const Match& match, const View& view);

/// What speaks against the state of a thing that fits the query: it is disabled, ticked otherwise, pressed, or of
/// another signal colour. `hovered` says that the pointer is on it.
std::optional<Objection> object_to_state(const Query& query, const Match& match, const View& view, bool hovered);

}  // namespace stillclick
