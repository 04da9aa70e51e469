#pragma once

#include "schema/script.hpp"

namespace stillclick {

/// New values for some keys of one step; the others stay as they are.
struct Amendment {
    size_t step = 0;  ///< its index in `steps`
    std::optional<Rect> region;
    std::optional<std::string> screenshot;
    std::optional<std::vector<Check>> then;
    std::optional<Action> action;  ///< of the same kind, with another point or distance
    bool in_popup = false;         ///< sets that key; it is never taken away
};

/// The script's text with those values changed, and its comments, order and spelling kept. Give at most one
/// amendment for a step. Throws UsageError, which names `file`, for a new `then` in a step that a YAML alias shares.
std::string amended(std::string_view text, const std::vector<Amendment>& amendments,
                    const std::string& file = "script");

/// The script's text with these steps in place of `count` steps from the index `first`, and all else as it was.
/// Throws UsageError, which names `file`, unless its steps are a list with a `-` before each.
std::string with_steps_replaced(std::string_view text, size_t first, size_t count, const std::vector<Step>& steps,
                                const std::string& file);

}  // namespace stillclick
