#pragma once

#include <fontconfig/fontconfig.h>
#include <ft2build.h>
#include FT_FREETYPE_H
#include <hb.h>

#include <memory>
#include <opencv2/core/types.hpp>
#include <optional>
#include <string>
#include <vector>

namespace stillclick {

template <auto destroy>
struct Destroy {
    void operator()(auto* object) const { destroy(object); }
};

template <class Object, auto destroy>
using Owned = std::unique_ptr<Object, Destroy<destroy>>;

/// One face in a font file, which is opened when it is first needed.
class Font {
public:
    Font(const FcPattern* description, FT_Library library);

    bool has(char32_t character) const { return FcCharSetHasChar(characters_.get(), character); }
    /// Whether it has the Latin letters, and not dingbats or Greek in their places.
    bool is_latin();
    /// Faces of one collection with the same weight and spacing, such as the regional forms of a Chinese font, share
    /// their glyphs.
    const std::string& kin() const { return kin_; }

    hb_font_t* shaper();
    /// Null if the file cannot be read.
    FT_Face outlines();
    /// The exact box around a glyph, in ems with y downward; empty for a space.
    cv::Rect2d ink(unsigned glyph);

private:
    FT_Library library_;
    std::string file_;
    int index_ = 0;
    std::string kin_;
    std::optional<bool> is_latin_;
    Owned<FcCharSet, FcCharSetDestroy> characters_;
    Owned<hb_font_t, hb_font_destroy> shaper_;
    Owned<FT_FaceRec, FT_Done_Face> outlines_;
};

/// The outline fonts that fontconfig knows, in its order of preference for an interface.
std::vector<Font> installed_fonts(FT_Library library);

}  // namespace stillclick
