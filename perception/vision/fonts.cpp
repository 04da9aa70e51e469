#include "perception/vision/fonts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

#include FT_BBOX_H

namespace stillclick {
namespace {

std::string text_of(const FcPattern* pattern, const char* property) {
    FcChar8* value = nullptr;
    FcPatternGetString(pattern, property, 0, &value);
    return value ? reinterpret_cast<const char*>(value) : "";
}

int number_of(const FcPattern* pattern, const char* property) {
    int value = -1;
    FcPatternGetInteger(pattern, property, 0, &value);
    return value;
}

/// A variable font is listed once as a whole, with no one weight, and again for each of its named instances.
bool is_usable(const FcPattern* pattern) {
    const std::string format = text_of(pattern, FC_FONTFORMAT);
    FcCharSet* characters = nullptr;
    // HarfBuzz cannot shape a web font's packed file, which would also hide its plain twin.
    const std::string file = text_of(pattern, FC_FILE);
    if (file.ends_with(".woff") || file.ends_with(".woff2")) return false;
    return (format == "TrueType" || format == "CFF") && number_of(pattern, FC_WEIGHT) >= 0 &&
           FcPatternGetCharSet(pattern, FC_CHARSET, 0, &characters) == FcResultMatch;
}

/// A symbol font gives itself away by what it calls the glyph for "a": a60, alpha. A text font calls it a, or numbers
/// it.
bool names_another_glyph(hb_font_t* font) {
    hb_codepoint_t glyph = 0;
    std::array<char, 32> name{};
    if (!hb_font_get_nominal_glyph(font, 'a', &glyph) || !hb_font_get_glyph_name(font, glyph, name.data(), name.size()))
        return false;
    const std::string_view called(name.data());
    const std::array numberings{"a.", "uni", "cid", "gid", "glyph"};
    return called != "a" && !called.empty() &&
           std::ranges::none_of(numberings, [&](const char* start) { return called.starts_with(start); });
}

}  // namespace

Font::Font(const FcPattern* description, FT_Library library)
    : library_(library), file_(text_of(description, FC_FILE)), index_(number_of(description, FC_INDEX)) {
    kin_ = fmt::format("{} {} {} {} {}", file_, number_of(description, FC_WEIGHT), number_of(description, FC_SLANT),
                       number_of(description, FC_WIDTH),
                       text_of(description, FC_FAMILY).find("Mono") != std::string::npos);
    FcCharSet* characters = nullptr;
    FcPatternGetCharSet(description, FC_CHARSET, 0, &characters);
    characters_.reset(FcCharSetCopy(characters));
}

hb_font_t* Font::shaper() {
    if (!shaper_) {
        const Owned<hb_blob_t, hb_blob_destroy> bytes(hb_blob_create_from_file(file_.c_str()));
        const Owned<hb_face_t, hb_face_destroy> face(hb_face_create(bytes.get(), index_));
        shaper_.reset(hb_font_create(face.get()));
    }
    return shaper_.get();
}

bool Font::is_latin() {
    if (!is_latin_) is_latin_ = has('a') && has('Z') && has('0') && !names_another_glyph(shaper());
    return *is_latin_;
}

FT_Face Font::outlines() {
    FT_Face face = nullptr;
    if (!outlines_ && FT_New_Face(library_, file_.c_str(), index_, &face) == 0) outlines_.reset(face);
    return outlines_.get();
}

cv::Rect2d Font::ink(unsigned glyph) {
    FT_Face face = outlines();
    FT_BBox box{};
    if (!face || FT_Load_Glyph(face, glyph, FT_LOAD_NO_SCALE) != 0) return {};
    FT_Outline_Get_BBox(&face->glyph->outline, &box);
    const double em = face->units_per_EM;
    return {double(box.xMin) / em, double(-box.yMax) / em, double(box.xMax - box.xMin) / em,
            double(box.yMax - box.yMin) / em};
}

std::vector<Font> installed_fonts(FT_Library library) {
    const Owned<FcConfig, FcConfigDestroy> config(FcInitLoadConfigAndFonts());
    const Owned<FcPattern, FcPatternDestroy> wanted(FcNameParse(reinterpret_cast<const FcChar8*>("sans-serif")));
    if (!config || !wanted) return {};
    FcConfigSubstitute(config.get(), wanted.get(), FcMatchPattern);
    FcDefaultSubstitute(wanted.get());
    FcResult result = FcResultNoMatch;
    const Owned<FcFontSet, FcFontSetDestroy> sorted(FcFontSort(config.get(), wanted.get(), FcFalse, nullptr, &result));
    std::vector<Font> fonts;
    std::set<std::string> seen;
    for (int i = 0; sorted && i < sorted->nfont; ++i) {
        const FcPattern* font = sorted->fonts[i];
        if (is_usable(font) && seen.insert(text_of(font, FC_FAMILY) + text_of(font, FC_STYLE)).second)
            fonts.emplace_back(font, library);
    }
    return fonts;
}

}  // namespace stillclick
