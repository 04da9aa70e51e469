#pragma once

#include <map>
#include "perception/locator/labels.hpp"

namespace stillclick {

/// The plain texts and the controls in a part of a window, and which texts play the same part as one caption does.
class Captions {
public:
    struct Text {
        Rect ink;
        Rect box;  ///< the toolkit's, where it gives one
        const Element* element;
    };

    /// Leaves out the caption itself, and what lies in any of `taken`.
    Captions(const Recognizers& recognizers, const Rect& caption, const Rect& area, const std::vector<Rect>& taken);

    const Text& own() const { return own_; }
    /// Nearest to the caption first.
    const std::vector<Text>& texts() const { return texts_; }
    const std::vector<Rect>& controls() const { return controls_; }

    /// Whether it has the caption's words with other figures, as `Invoice 14` has those of `Invoice 13`.
    bool is_alike(const Text& text) const;
    /// Whether it could be the caption of another row or card: nothing in its colour or kind speaks against that.
    bool is_peer(const Text& text) const;
    /// Whether its strokes are plainly heavier than those of the other, as a heading's are.
    bool is_bolder(const Text& text, const Text& other) const;
    /// Whether it is written as a unit or a hint after a field is: short, or without a capital.
    bool may_be_unit(const Text& text) const;

private:
    /// Empty if it is too far off to be worth reading.
    std::string reading_of(const Text& text) const;

    const View& view_;
    Reader& reader_;
    Text own_;
    std::vector<Text> texts_;
    std::vector<Rect> controls_;
};

}  // namespace stillclick
