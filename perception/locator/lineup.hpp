#pragma once

#include "perception/locator/belonging.hpp"
#include "perception/locator/captions.hpp"

namespace stillclick {

enum class Axis { row, column };

/// Pairs a caption with a control by the order in which captions and controls follow one another along rows or columns.
/// A line that ends in a control has its captions first, and one that begins with a control has them last. Where
/// neither shows, the gaps decide. `in_table` says that one row is known to be one record.
Belonging paired_along(Axis axis, const Captions& captions, const std::vector<const Match*>& candidates, bool in_table);

/// Whether it is a field or a box, which shows no name of its own.
inline bool is_field(const Match& match) {
    return match.label.empty() && (!match.widget || match.widget->role != Role::button);
}

}  // namespace stillclick
