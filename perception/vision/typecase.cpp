#include "perception/vision/typecase.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <span>

#include "perception/vision/fonts.hpp"
#include FT_FONT_FORMATS_H
#include FT_OUTLINE_H
#include FT_PARAMETER_TAGS_H
#include FT_SYNTHESIS_H

namespace stillclick {
namespace {

constexpr int quarters = 4;

bool is_latin(char32_t character) { return character < 0x250; }

/// Adds glyphs to a line, and keeps the distance from the last one that has ink.
class Compositor {
public:
    Compositor(bool ligatures, bool mixed) : ligatures_(ligatures), mixed_(mixed) {}

    /// False if a character leaves no ink.
    bool add(std::u32string_view text, int face, Font& font) {
        const Owned<hb_buffer_t, hb_buffer_destroy> buffer(hb_buffer_create());
        const int length = int(text.size());
        hb_buffer_add_utf32(buffer.get(), reinterpret_cast<const uint32_t*>(text.data()), length, 0, length);
        hb_buffer_guess_segment_properties(buffer.get());
        const hb_feature_t no_ligatures{HB_TAG('l', 'i', 'g', 'a'), 0, HB_FEATURE_GLOBAL_START, HB_FEATURE_GLOBAL_END};
        hb_shape(font.shaper(), buffer.get(), &no_ligatures, ligatures_ ? 0 : 1);
        unsigned count = 0;
        const hb_glyph_info_t* glyphs = hb_buffer_get_glyph_infos(buffer.get(), &count);
        const hb_glyph_position_t* places = hb_buffer_get_glyph_positions(buffer.get(), nullptr);
        for (unsigned i = 0; i < count; ++i) {
            // A font may claim a character and draw nothing for it, which would prove it on bare paper.
            const bool inked = add(glyphs[i].codepoint, places[i], face, font);
            if (!inked && text[glyphs[i].cluster] != ' ') return false;
        }
        return true;
    }

    Line line;

private:
    bool add(unsigned glyph, const hb_glyph_position_t& place, int face, Font& font) {
        const double em = hb_face_get_upem(hb_font_get_face(font.shaper()));
        const double kerned = place.x_advance / em;
        const double plain = hb_font_get_glyph_h_advance(font.shaper(), glyph) / em;
        const cv::Rect2d ink = font.ink(glyph);
        if (!ink.empty()) {
            const double shift = place.x_offset / em;
            line.sorts.push_back({face, glyph, least_ + shift, most_ + shift, place.y_offset / em});
            line.extent |= ink + cv::Point2d(pen_ + shift, -place.y_offset / em);
            least_ = most_ = -shift;
        }
        const bool either_space = ink.empty() && mixed_;
        least_ += either_space ? 0.22 : std::min(kerned, plain);
        most_ += std::max({kerned, plain, either_space ? 0.33 : 0});
        line.give += either_space ? std::max(0.0, kerned - 0.22) : 0;
        pen_ += kerned;
        return !ink.empty();
    }

    bool ligatures_;
    bool mixed_;
    double pen_ = 0;
    double least_ = 0;
    double most_ = 0;
};

FT_Int32 load_flags(Hinting hinting) {
    constexpr std::array<FT_Int32, 5> flags{FT_LOAD_NO_HINTING, FT_LOAD_TARGET_LIGHT, FT_LOAD_TARGET_NORMAL,
                                            FT_LOAD_TARGET_MONO, FT_LOAD_NO_HINTING};
    return flags[size_t(hinting)] | FT_LOAD_NO_BITMAP;
}

/// Each pixel is the mean of four columns of the bitmap, or else one of its bits.
Stamp stamp_of(const FT_GlyphSlotRec& slot, bool blur) {
    const FT_Bitmap& bitmap = slot.bitmap;
    const bool bits = bitmap.pixel_mode == FT_PIXEL_MODE_MONO;
    const int left = bits ? slot.bitmap_left * quarters : slot.bitmap_left;
    const int width = int(bitmap.width) * (bits ? quarters : 1);
    Stamp stamp{.origin = {(left >> 2) - 1, -slot.bitmap_top - (blur ? 1 : 0)}};
    const int inset = left - stamp.origin.x * quarters;
    for (int phase = 0; phase < quarters; ++phase) {
        cv::Mat_<float> sharp(int(bitmap.rows), (inset + width + 2) / quarters + 2, 0.0F);
        for (int y = 0; y < sharp.rows; ++y) {
            const uchar* row = bitmap.buffer + ptrdiff_t(y) * bitmap.pitch;
            for (int x = 0; x < width; ++x) {
                const int level = bits ? (row[x / 32] >> (7 - x / quarters % 8) & 1) * 255 : row[x];
                sharp(y, (inset + phase + x) / quarters) += float(level) / (255 * quarters);
            }
        }
        stamp.phases[phase] = blur ? blurred(softened(sharp)) : softened(sharp);
    }
    return stamp;
}

Stamp draw(FT_Face face, unsigned glyph, const Style& style) {
    FT_Bool darkened = style.weighting == Weighting::darkened;
    FT_Parameter darkening{FT_PARAM_TAG_STEM_DARKENING, &darkened};
    FT_Face_Properties(face, 1, &darkening);
    if (FT_Load_Glyph(face, glyph, load_flags(style.hinting)) != 0) return {};
    if (style.weighting == Weighting::emboldened) FT_GlyphSlot_Embolden(face->glyph);
    const bool bits = style.hinting == Hinting::monochrome;
    const FT_Matrix widen{quarters << 16, 0, 0, 1 << 16};
    if (!bits) FT_Outline_Transform(&face->glyph->outline, &widen);
    FT_Outline_Translate(&face->glyph->outline, 0, -16L * style.drop);
    if (FT_Render_Glyph(face->glyph, bits ? FT_RENDER_MODE_MONO : FT_RENDER_MODE_NORMAL) != 0) return {};
    return stamp_of(*face->glyph, style.hinting == Hinting::blurred);
}

}  // namespace

cv::Mat_<float> softened(const cv::Mat_<float>& coverage) {
    cv::Mat_<float> soft(coverage.size());
    for (int y = 0; y < soft.rows; ++y) {
        const float* in = coverage[y];
        float* out = soft[y];
        for (int x = 0; x < soft.cols; ++x) {
            out[x] = 0.6F * in[x] + 0.2F * ((x > 0 ? in[x - 1] : 0) + (x + 1 < soft.cols ? in[x + 1] : 0));
        }
    }
    return soft;
}

cv::Mat_<float> blurred(const cv::Mat_<float>& coverage) {
    cv::Mat_<float> soft(coverage.rows + 2, coverage.cols, 0.0F);
    for (int i = 0; i < int(coverage.total()); ++i) {
        const float ink = coverage[0][i];
        soft[0][i] += 0.28F * ink;
        soft[1][i] += 0.44F * ink;
        soft[2][i] += 0.28F * ink;
    }
    return soft;
}

struct Typecase::State {
    Owned<FT_LibraryRec_, FT_Done_FreeType> library;
    std::vector<Font> fonts;
    std::vector<int> sizes;  ///< that each font is set to
    std::map<std::tuple<Faces, bool, std::u32string>, Line> lines;
    std::map<std::tuple<int, unsigned, int, Hinting, int, Weighting>, Stamp> stamps;
};

Typecase::Typecase() : state_(std::make_unique<State>()) {
    FT_Library library = nullptr;
    FT_Init_FreeType(&library);
    state_->library.reset(library);
    state_->fonts = installed_fonts(library);
    state_->sizes.resize(state_->fonts.size());
}

Typecase::~Typecase() = default;

bool Typecase::covers(int face, std::u32string_view text) const {
    return std::ranges::all_of(text, [&](char32_t character) { return state_->fonts[face].has(character); });
}

std::vector<int> Typecase::primaries(std::u32string_view text) const {
    std::vector<int> faces;
    std::set<std::string_view> kins;
    for (int face = 0; face < std::ssize(state_->fonts); ++face) {
        Font& font = state_->fonts[face];
        const bool enough = std::ranges::all_of(text, [&](char32_t c) { return !is_latin(c) || font.has(c); });
        if (font.is_latin() && enough && kins.insert(font.kin()).second) faces.push_back(face);
    }
    return faces;
}

std::vector<int> Typecase::fallbacks(std::u32string_view text) {
    std::u32string rest(text);
    std::erase_if(rest, is_latin);
    std::vector<int> faces;
    std::set<std::pair<std::string_view, std::vector<unsigned>>> forms;
    for (int face = 0; face < std::ssize(state_->fonts) && !rest.empty(); ++face) {
        if (!covers(face, rest)) continue;
        std::vector<unsigned> glyphs(rest.size());
        Font& font = state_->fonts[face];
        for (size_t i = 0; i < rest.size(); ++i) hb_font_get_nominal_glyph(font.shaper(), rest[i], &glyphs[i]);
        if (forms.emplace(font.kin(), glyphs).second) faces.push_back(face);
    }
    return faces;
}

const Line& Typecase::set(const std::u32string& text, Faces faces, bool ligatures) {
    const auto [entry, fresh] = state_->lines.try_emplace({faces, ligatures, text});
    if (!fresh) return entry->second;
    const auto face_of = [&](char32_t c) {
        return state_->fonts[faces.primary].has(c) ? faces.primary : faces.fallback;
    };
    Compositor compositor(ligatures, !covers(faces.primary, text));
    for (auto begin = text.begin(); begin != text.end();) {
        const int face = face_of(*begin);
        const auto end = std::find_if(begin, text.end(), [&](char32_t c) { return face_of(c) != face; });
        if (!covers(face, {begin, end}) || !compositor.add({begin, end}, face, state_->fonts[face]))
            return entry->second;
        begin = end;
    }
    return entry->second = std::move(compositor.line);
}

const Stamp& Typecase::stamp(const Sort& sort, Style style) {
    if (style.weighting == Weighting::emboldened && sort.face != style.faces.fallback)
        style.weighting = Weighting::none;
    const auto [entry, fresh] =
        state_->stamps.try_emplace({sort.face, sort.glyph, style.size, style.hinting, style.drop, style.weighting});
    FT_Face face = fresh ? state_->fonts[sort.face].outlines() : nullptr;
    if (!face) return entry->second;
    // Setting a size runs the font's own program again, which costs more than a glyph.
    if (state_->sizes[sort.face] != style.size) FT_Set_Char_Size(face, 0, std::lround(style.pixels() * 64), 72, 72);
    state_->sizes[sort.face] = style.size;
    return entry->second = draw(face, sort.glyph, style);
}

bool Typecase::can_darken(const Line& line) {
    return std::ranges::any_of(line.sorts, [&](const Sort& sort) {
        FT_Face face = state_->fonts[sort.face].outlines();
        return face != nullptr && std::string_view(FT_Get_Font_Format(face)) == "CFF";
    });
}

void Typecase::tidy() {
    if (state_->lines.size() > 20'000) state_->lines.clear();
    if (state_->stamps.size() > 8'000) state_->stamps.clear();
}

}  // namespace stillclick
