#include "perception/vision/excerpts.hpp"

#include <utility>

#include "perception/vision/glyphs.hpp"
#include "perception/vision/spelling.hpp"

namespace stillclick {
namespace {

/// Characters of a reading, from `begin` up to `end`.
struct Span {
    size_t begin = 0;
    size_t end = 0;
    size_t errors = 0;
};

/// The span of the reading, from `from` on, that takes the fewest edits to become the piece.
Span nearest_span(const std::u32string& reading, size_t from, const std::u32string& piece, bool first, bool last) {
    std::vector<Span> row;
    for (size_t end = from; end <= reading.size(); ++end) row.push_back(first ? Span{0, end, end} : Span{end, end, 0});
    const auto extended = [](Span span, size_t end, bool error) {
        return Span{span.begin, end, span.errors + (error ? 1 : 0)};
    };
    for (const char32_t character : piece) {
        Span diagonal = row[0];
        row[0].errors += 1;
        for (size_t i = 1; i < row.size(); ++i) {
            const size_t end = from + i;
            const Span best = std::ranges::min({extended(diagonal, end, reading[end - 1] != character),
                                                extended(row[i], end, true), extended(row[i - 1], end, true)},
                                               {}, &Span::errors);
            diagonal = std::exchange(row[i], best);
        }
    }
    return last ? row.back() : std::ranges::min(row, {}, &Span::errors);
}

/// Finds the pieces from left to right.
class Cutter {
public:
    Cutter(const cv::Mat& coverage, const std::u32string& reading, const Says& says)
        : line_(trimmed(coverage, faint_ink)), glyphs_(glyph_boxes(line_, 75)), reading_(reading), says_(says) {}

    bool take(const std::u32string& piece, bool first, bool last) {
        const size_t begin = piece.find_first_not_of(U' ');
        if (begin == std::u32string::npos) return piece.empty() || take_space();
        const std::u32string text = piece.substr(begin, piece.find_last_not_of(U' ') + 1 - begin);
        const Span span = nearest_span(reading_, read_, text, first, last);
        if (span.errors > 1 + text.size() / 3) return false;
        for (const int left : first ? std::vector{0} : cuts_near(span.begin, piece.front() == ' ')) {
            for (const int right : last ? std::vector{line_.cols} : cuts_near(span.end, piece.back() == ' ')) {
                if (left < taken_ || right <= left || !says_(line_.colRange(left, right), text)) continue;
                taken_ = right;
                read_ = span.end;
                return true;
            }
        }
        return false;
    }

    /// Takes all of the reading, cut at this space of it.
    bool take_both_sides(size_t space) const {
        return std::ranges::any_of(cuts_near(space, true), [&](int cut) {
            return says_(line_.colRange(0, cut), reading_.substr(0, space)) &&
                   says_(line_.colRange(cut, line_.cols), reading_.substr(space + 1));
        });
    }

private:
    bool take_space() {
        const size_t space = reading_.find(U' ', read_);
        const std::vector<int> cuts = space == std::u32string::npos ? std::vector<int>() : cuts_near(space, true);
        if (cuts.empty() || cuts[0] < taken_) return false;
        taken_ = cuts[0];
        read_ = space + 1;
        return true;
    }

    /// In a typewriter's font a full stop has as much paper around it as a space, so the reading must show one too.
    bool reads_space_at(size_t index) const {
        const auto spaced = [&](size_t i) {
            return i < reading_.size() && (reading_[i] == ' ' || reading_[i] > 0x2E80);
        };
        return spaced(index) || spaced(index - 1);
    }

    /// The blank columns nearest to where a character of the reading should start.
    std::vector<int> cuts_near(size_t index, bool at_space) const {
        std::vector<int> cuts;
        if (at_space && !reads_space_at(index)) return cuts;
        if (!at_space) cuts = {0, line_.cols};
        for (size_t i = 1; i < glyphs_.size(); ++i) {
            const int apart = gap(glyphs_[i - 1], glyphs_[i]).x;
            if (!at_space || apart >= std::max(2.0, 0.21 * line_.rows)) cuts.push_back(glyphs_[i].x - (apart + 1) / 2);
        }
        const double expected =
            line_.cols * rough_width(reading_.substr(0, index)) / std::max(rough_width(reading_), 0.1);
        const auto away = [&](int cut) { return std::abs(cut - expected); };
        std::erase_if(cuts, [&](int cut) { return away(cut) > 1.5 * line_.rows + 0.08 * line_.cols; });
        std::ranges::sort(cuts, {}, away);
        cuts.resize(std::min<size_t>(cuts.size(), at_space ? 3 : 4));
        return cuts;
    }

    cv::Mat line_;
    std::vector<Rect> glyphs_;
    const std::u32string& reading_;
    const Says& says_;
    int taken_ = 0;    ///< columns that earlier pieces have used
    size_t read_ = 0;  ///< and characters of the reading
};

}  // namespace

bool holds_in_two_parts(const cv::Mat& coverage, const std::u32string& text, const Says& says) {
    const size_t colon = text.find(U": ");
    const size_t space = colon == std::u32string::npos ? text.rfind(U' ') : colon + 1;
    if (space == std::u32string::npos) return false;
    // A key or a keyword may be set in bold.
    const Cutter cutter(coverage, text, says);
    return cutter.take_both_sides(space) || (text.find(U' ') < space && cutter.take_both_sides(text.find(U' ')));
}

bool holds_pieces(const cv::Mat& coverage, const std::vector<std::u32string>& pieces, const std::u32string& reading,
                  const Says& says) {
    Cutter cutter(coverage, reading, says);
    for (size_t i = 0; i < pieces.size(); ++i) {
        if (!cutter.take(pieces[i], i == 0, i + 1 == pieces.size())) return false;
    }
    return true;
}

}  // namespace stillclick
