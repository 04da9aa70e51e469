#pragma once

#include <set>
#include "perception/locator/effects.hpp"

namespace stillclick {

/// The texts in a status bar that only tell where the caret or the selection is, such as `Ln 9, Col 14`. They are known
/// by having followed a step that did no more than move that, and are no outcome of any later step.
class Indicators {
public:
    /// `chosen` is the text of what the step pointed at, if any. With `is_in_text` it only put the caret in an editor.
    void learn(const ElementTree& before, const ElementTree& after, const std::string& chosen, bool is_in_text,
               Reader& reader);
    bool include(const Name& name) const;

private:
    std::set<std::string> forms_;
};

}  // namespace stillclick
