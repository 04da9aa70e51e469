#include "perception/elements/titles.hpp"

#include <opencv2/imgproc.hpp>

#include "perception/vision/glyphs.hpp"
#include "perception/vision/title_bar.hpp"

namespace stillclick {
namespace {

constexpr std::string_view unread = "unread ";

int saturation_of(const Colour& colour) {
    const auto [least, most] = std::minmax({colour[0], colour[1], colour[2]});
    return most - least;
}

}  // namespace

bool is_unread(std::string_view title) { return title.find(unread) != std::string_view::npos; }

const Title& TitleReader::title_in(const Image& bar) {
    const uint64_t hash = pixel_hash(bar);
    if (const auto known = bars_.find(hash); known != bars_.end()) return known->second;
    Title title;
    for (const auto& [mark, ink] : title_phrases(bar)) {
        title.text += (title.text.empty() ? "" : " ") + phrase(ink);
        title.box |= mark;
        title.vividness = static_cast<int>(255 * contrast(ink)) + 2 * saturation_of(ink.paper);
    }
    return bars_[hash] = std::move(title);
}

/// A text that was read stays when its bar changes colour. A name for glyphs depends on nothing but the present ones,
/// or it would differ from run to run.
std::string TitleReader::phrase(const Ink& ink) {
    const auto known = std::ranges::find_if(phrases_, [&](const auto& each) { return same_ink(each.first, ink); });
    if (known != phrases_.end()) return known->second;
    ++readings_;
    if (const auto text = read(ink)) return phrases_.emplace_back(ink, *text).second;
    Image glyphs;
    cv::cvtColor(ink.coverage > half_ink, glyphs, cv::COLOR_GRAY2BGRA);
    return std::string(unread) + picture_name(glyphs);
}

std::optional<std::string> TitleReader::read(const Ink& ink) {
    for (const Pattern& title : expected_) {
        if (title.exact() && !title.pieces()[0].empty() && !is_unread(title.pieces()[0]) &&
            reader_.confirms(ink, title))
            return title.pieces()[0];
    }
    return reader_.read(ink);
}

}  // namespace stillclick
