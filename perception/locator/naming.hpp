#pragma once

#include <ctime>
#include <set>

#include "perception/locator/labels.hpp"
#include "schema/pictures.hpp"
#include "schema/script.hpp"

namespace stillclick {

/// What a script calls a mark, and how that mark looked.
struct Name {
    Label label;
    std::string text;  ///< as it was read; empty for a picture
    Look look;
    /// It will read otherwise next time, in a way that its label cannot allow for, so nothing should rest on it.
    bool fleeting = false;

    bool is_text() const { return std::holds_alternative<Pattern>(label); }
    Wanted wanted() const;
    /// Such as the caption of a colour channel. It says next to nothing, and is hard to prove in another font.
    bool is_lone_letter() const;
};

/// Puts what the screen shows into a script's words.
struct Namer {
    Reader& reader;
    std::time_t now = 0;
    std::string home;
    std::vector<std::string> secrets;
    std::string folder;  ///< that the app was started in

    /// The mark's text if that is sure, with `*` for what differs between runs; otherwise a picture of it. `expected`
    /// is text that it may well show, such as what was just typed.
    Name name(const SharedView& view, const Rect& mark, const ElementTree& tree,
              const std::string& expected = {}) const;
    /// The same for a text that is known. Its look may be empty.
    Name name(const std::string& text, const Look& look) const;
    Pattern title(const std::string& text) const;
};

/// The files that keep the pictures of some steps.
class PictureCollector {
public:
    /// Keeps the view as a screenshot, and returns its name.
    std::string add_screenshot(const View& view);
    /// Keeps the pictures that show how the name looked.
    Sample add_pictures(const Name& name);
    /// Adds to the notes of the steps that have this screenshot.
    void add_notes(const std::string& screenshot, const Notes& more);
    void clear_notes() { notes_.clear(); }
    /// The files that are new or have changed since the last call.
    Files take_files();

private:
    void add_picture(const std::string& file, const Image& pixels);

    std::map<std::string, Notes> notes_;
    std::map<std::string, Notes> notes_taken_;
    std::set<std::string> pictures_;
    Files untaken_;
};

}  // namespace stillclick
