#pragma once

#include <map>

#include "perception/vision/reader.hpp"

namespace stillclick {

/// What a title bar shows.
struct Title {
    /// For one that cannot be read beyond doubt, `unread ` and a name for its glyphs.
    std::string text;
    Rect box;           ///< of the text, in the bar
    int vividness = 0;  ///< a window manager gives the bar with the focus more colour or more contrast
};

bool is_unread(std::string_view title);

/// Reads title bars, each once.
class TitleReader {
public:
    /// Proving that a bar has one of the expected titles is surer than reading it unaided.
    explicit TitleReader(std::vector<Pattern> expected) : expected_(std::move(expected)) {}

    const Title& title_in(const Image& bar);
    /// Counts up each time that reading has taken time.
    size_t readings() const { return readings_; }

private:
    std::string phrase(const Ink& ink);
    std::optional<std::string> read(const Ink& ink);

    std::vector<Pattern> expected_;
    Reader reader_;
    std::map<uint64_t, Title> bars_;
    std::vector<std::pair<Ink, std::string>> phrases_;
    size_t readings_ = 0;
};

}  // namespace stillclick
