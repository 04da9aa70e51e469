#include "perception/vision/spelling.hpp"

#include "perception/vision/glyphs.hpp"

namespace stillclick {
namespace {

bool among(char32_t character, std::u32string_view set) { return set.find(character) != std::u32string_view::npos; }

bool is_low(char32_t c) { return among(c, U"acemnorsuvwxzgpqy"); }
bool is_tall(char32_t c) { return (c >= '0' && c <= '9') || (c >= 'A' && c <= 'Z') || among(c, U"bdfhkl"); }
bool is_wide(char32_t c) { return c >= 0x2E80; }

/// Dots and accents: small parts with more of their glyph under them.
int count_crowns(const cv::Mat& line) {
    const std::vector<Rect> parts = connected_parts(line > faint_ink + 30, 8);
    return int(std::ranges::count_if(parts, [&](const Rect& crown) {
        const auto under = [&](const Rect& part) { return gap(crown, part).x == 0 && part.y >= crown.br().y; };
        return crown.height * 3 <= line.rows && std::ranges::any_of(parts, under);
    }));
}

/// The glyphs, parted at the lowest level of ink that gives one for each character. Empty if none does.
std::vector<Rect> one_box_each(const cv::Mat& line, size_t characters) {
    for (const int level : {faint_ink, 75, half_ink, 150}) {
        std::vector<Rect> boxes = glyph_boxes(line, level);
        if (boxes.size() == characters) return boxes;
        if (boxes.size() > characters) break;
    }
    return {};
}

bool heights_agree(const std::vector<Rect>& boxes, std::u32string_view letters) {
    int lowest_tall = -1;
    int highest_low = 1 << 20;
    int baseline = 1 << 20;
    for (size_t i = 0; i < boxes.size(); ++i) {
        if (is_tall(letters[i])) lowest_tall = std::max(lowest_tall, boxes[i].y);
        if (is_low(letters[i])) highest_low = std::min(highest_low, boxes[i].y);
        if (is_tall(letters[i]) || is_low(letters[i])) baseline = std::min(baseline, boxes[i].br().y);
    }
    for (size_t i = 0; i < boxes.size(); ++i) {
        const int depth = boxes[i].br().y - baseline;
        if (letters[i] == '.' && boxes[i].height > boxes[i].width + 1) return false;
        if (among(letters[i], U"gpqyj") && depth < 1 && boxes.size() > 3) return false;
        if (letters[i] == ',' && boxes[i].height <= boxes[i].width) return false;
        if (is_low(letters[i]) && boxes[i].y > highest_low + 1 + boxes[i].height / 12) return false;
        if (is_tall(letters[i]) && boxes[i].y * 5 > baseline + 4) return false;
    }
    return lowest_tall < highest_low;
}

/// Discs and squares as large as a letter. OCR makes an e or an o of a bullet.
ptrdiff_t count_blots(const cv::Mat& line) {
    return std::ranges::count_if(glyph_boxes(line, half_ink), [&](const Rect& box) {
        const bool is_large =
            std::min(box.width, box.height) >= std::max(5, line.rows / 3) && 3 * box.width > 2 * box.height;
        return is_large && cv::countNonZero(line(grown(box, -box.width / 4, -box.height / 4)) < 200) == 0;
    });
}

/// Whether no more of the line rises to its full height than its tall letters explain. A 0 does, and an o does not.
bool skyline_agrees(const cv::Mat& line, std::u32string letters) {
    const double all = rough_width(letters);
    std::erase_if(letters, is_low);
    if (letters.empty()) return true;
    int risen = 0;
    for (const Rect& part : glyph_boxes(line.rowRange(0, std::max(1, line.rows / 7)), half_ink)) risen += part.width;
    return risen <= line.cols * rough_width(letters) / all;
}

/// The narrowest space must be wider than most gaps within words.
bool spaces_agree(const std::vector<Rect>& boxes, std::u32string_view text, int height) {
    size_t glyph = 0;
    for (size_t i = 0; i + 1 < text.size(); ++i) {
        if (text[i] == ' ') continue;
        const int apart = gap(boxes[glyph], boxes[glyph + 1]).x;
        if (text[i + 1] == ' ' && apart < 0.17 * height) return false;
        ++glyph;
    }
    return true;
}

}  // namespace

double rough_width(std::u32string_view text) {
    double width = 0;
    for (const char32_t c : text)
        width += is_wide(c) ? 1 : among(c, U"mwMW@%") ? 0.8 : among(c, U" iljtfrI.,:;'!|()") ? 0.36 : 0.58;
    return width;
}

bool has_proportions_of(const cv::Mat& coverage, std::u32string_view text) {
    const Rect box = inked_box(coverage, faint_ink);
    if (box.empty() || text.empty()) return false;
    const bool lettered =
        std::ranges::any_of(text, [](char32_t c) { return is_low(c) || is_tall(c) || is_intricate(c); });
    if (!lettered && language_of(text) == Language::english) return true;
    const double ems = double(box.width) / box.height / rough_width(text);
    return ems < 2.9 && (ems > 0.62 || text.size() <= 2);
}

bool has_anatomy_of(const cv::Mat& coverage, std::u32string_view text) {
    const cv::Mat line = trimmed(coverage, faint_ink);
    std::u32string letters(text);
    std::erase(letters, ' ');
    const auto dotted = std::ranges::count_if(letters, [](char32_t c) { return among(c, U"ij:;=") || c > 0x7F; });
    if (count_crowns(line) > dotted) return false;
    const auto signs = std::ranges::count_if(letters, [](char32_t c) { return c == '*' || c > 0x7F; });
    if (std::ranges::any_of(letters, is_low) && count_blots(line) > signs) return false;
    const auto doubled = std::ranges::count_if(letters, [](char32_t c) { return among(c, U"\"%"); });
    if (std::ssize(glyph_boxes(line, faint_ink)) > std::ssize(letters) + doubled) return false;
    const std::vector<Rect> boxes = one_box_each(line, letters.size());
    if (!boxes.empty()) return heights_agree(boxes, letters) && spaces_agree(boxes, text, line.rows);
    // Where glyphs touch, only words that no lookalike could be slipped into are taken on trust.
    return std::ranges::none_of(letters, [](char32_t c) { return c >= '0' && c <= '9'; }) &&
           skyline_agrees(line, letters);
}

bool one_hand_other_glyph(const Ink& recorded, const Ink& live) {
    const std::vector<Rect> before = glyph_boxes(recorded.coverage, faint_ink);
    const std::vector<Rect> now = glyph_boxes(live.coverage, faint_ink);
    const size_t shared = std::min(before.size(), now.size());
    size_t kept = 0;
    bool changed = before.size() != now.size() && std::abs(recorded.coverage.cols - live.coverage.cols) > 2;
    for (size_t i = 0; i < shared; ++i) {
        const Ink a{recorded.coverage(before[i])};
        const Ink b{live.coverage(now[i])};
        if (same_ink(a, b)) {
            kept += 1;
        } else if (before.size() == now.size() && !same_shape(a, b)) {
            changed = true;
        }
    }
    // Other smoothing leaves few glyphs as they were, and other positions within a pixel leave their shapes.
    return changed && kept > 0 && kept + 1 + shared / 4 >= shared;
}

}  // namespace stillclick
