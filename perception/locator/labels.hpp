#pragma once

#include <functional>

#include "perception/elements/element_tree.hpp"
#include "perception/elements/view.hpp"
#include "perception/vision/reader.hpp"
#include "platform/widgets.hpp"

namespace stillclick {

/// The slow ways to tell what a window means, for when its glyphs are not the recorded ones.
struct Recognizers {
    Reader& reader;
    /// The window's elements, fetched when first asked for.
    std::function<const ElementTree&()> tree;
};

/// How something once looked, and where.
struct Look {
    Ink ink;
    Rect box;
    SharedView view;
};

inline Look look_at(const SharedView& view, const Rect& box) { return {view->ink(box), box, view}; }

/// Whether the view has the look's pixels where it had them, in the mark and beside it.
inline bool stands_in(const View& view, const Look& look) {
    return look.view && equal_in(*look.view, view, footprint(look.box, *look.view));
}

/// A label that is being looked for: text, or else a picture.
struct Wanted {
    std::optional<Pattern> text;  ///< with its variables bound
    std::vector<Look> looks;
    /// A picture that was not recorded may hold several marks. The widest is its look, and these are the others.
    std::vector<Look> companions;
    Image picture;  ///< set only for such a picture
};

struct Sighting {
    Rect box;
    std::string_view how;
    bool proven = true;                ///< one that is not may be a rival, and keeps the label from counting as absent
    const Element* element = nullptr;  ///< whose name it is; if that shows nothing, `box` is all of it
};

/// Whether the text ends in dots, or in anything else that lies on its base line.
bool is_cut_short(const Rect& label, const View& view);

/// Whether the element's pixels are proven to spell another text than its toolkit says, as when a tree is stale.
bool is_contradicted(const Element& element, const View& view, Reader& reader);

using MarkFilter = std::function<bool(const Rect&)>;

/// Where the view shows the label. Without recognizers only the recorded glyphs are found, at no cost in OCR or
/// accessibility. With a filter, only marks that pass it are looked at.
std::vector<Sighting> find_label(const Wanted& wanted, const View& view, const Recognizers* recognizers,
                                 const MarkFilter& filter = {});

}  // namespace stillclick
