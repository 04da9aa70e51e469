#include "recorder/echo.hpp"

#include <set>

#include "base/text.hpp"
#include "perception/locator/novelty.hpp"
#include "perception/vision/compare.hpp"

namespace stillclick {
namespace {

/// Whether the ink is a row of one repeated glyph, whichever glyph that is.
bool repeats_a_glyph(const Ink& ink) {
    cv::Mat columns;
    cv::reduce(ink.coverage, columns, 0, cv::REDUCE_SUM, CV_32S);
    const int width = columns.cols;
    const double mass = cv::sum(columns)[0];
    for (int period = 3; period <= 3 * ink.coverage.rows && 3 * period <= 2 * width; ++period) {
        const cv::Range head(0, width - period);
        const cv::Range tail(period, width);
        const double apart = cv::norm(ink.coverage.colRange(head), ink.coverage.colRange(tail), cv::NORM_L1);
        if (apart < 0.2 * mass * (width - period) / width) return true;
    }
    return false;
}

/// Whether most of the text's end stands in the reading, in order. A narrow field shows no more than that.
bool reads_like(const std::string& reading, const std::string& text) {
    const std::u32string seen = to_utf32(reading);
    std::u32string typed = to_utf32(normalised(text));
    typed.erase(0, typed.size() - std::min(typed.size(), std::max<size_t>(seen.size(), 8)));
    std::vector<size_t> common(typed.size() + 1);
    for (const char32_t letter : seen) {
        for (size_t index = typed.size(); index > 0; --index) {
            if (typed[index - 1] == letter) common[index] = common[index - 1] + 1;
        }
        for (size_t index = 1; index < common.size(); ++index)
            common[index] = std::max(common[index], common[index - 1]);
    }
    return !typed.empty() && 4 * common.back() >= 3 * typed.size();
}

class EchoJudge {
public:
    EchoJudge(const Episode& episode, WindowId window, const Typed& typed, Instant until)
        : episode_(episode),
          window_(window),
          typed_(typed),
          until_(until),
          before_(*episode.timeline.before(episode.gesture->began)),
          after_(last_frame_with_window()) {
        for (const Rect& change : changes(before_, after_)) changed_ |= change;
        marks_ = new_marks(view(), before_, window);
        std::erase_if(marks_, [&](const Rect& mark) { return episode.moves(window, mark); });
    }

    Echo judge(Reader& reader) const {
        Rect place;
        for (const Rect& mark : marks_) place = mark.area() > place.area() ? mark : place;
        if (is_for_a_password_field()) return {Echo::Kind::secret, place, !place.empty()};
        if (const auto shown = claimed_echo()) return {Echo::Kind::text, *shown, true};
        const auto shown = read_echo(reader);
        // What looks like a mask far from any field or caret, such as an editor's overview of its text, is none.
        if (any_fresh_ink(is_masked, shown.has_value())) return {Echo::Kind::secret, place, !place.empty()};
        if (shown) return {Echo::Kind::text, *shown, true};
        const std::u32string text = to_utf32(typed_.text);
        if (std::set(text.begin(), text.end()).size() > 1 && any_fresh_ink(repeats_a_glyph))
            return {Echo::Kind::secret, place};
        if (is_for_a_plain_field()) return {Echo::Kind::text, place};
        // What was pasted or composed is no command, and in another script it cannot be read.
        const bool is_keys = !typed_.keys.empty() && !typed_.keys.front().key.chord.key.empty();
        if (grows_a_line(place, text.size())) return {Echo::Kind::text, place};
        return {is_keys && did_something() ? Echo::Kind::commands : Echo::Kind::secret};
    }

private:
    const View& view() const { return *after_.views.at(window_); }

    const Observation& last_frame_with_window() const {
        const Observation* last = &before_;
        for (const SharedObservation& frame : episode_.timeline.frames()) {
            if (frame->at > before_.at && frame->at < until_ && frame->views.contains(window_)) last = frame.get();
        }
        return *last;
    }

    std::vector<Rect> changes(const Observation& from, const Observation& to) const {
        if (!from.views.contains(window_) || !to.views.contains(window_)) return {};
        const Image& a = from.views.at(window_)->pixels();
        const Image& b = to.views.at(window_)->pixels();
        std::vector<Rect> live = episode_.live_in(window_);
        std::erase_if(live, caret_sized);
        return a.size() == b.size() ? differences(a, b, live) : std::vector{bounds(b)};
    }

    bool is_for_a_password_field() const {
        return std::ranges::any_of(episode_.sight(after_, window_).tree->widgets(), [&](const Widget& widget) {
            return widget.password && (overlaps_any(marks_, widget.box) || (widget.focused && marks_.empty()));
        });
    }

    /// The toolkit says that the focus is in a sheet's cell or in a field that shows something new, and that none in
    /// the window hides its text.
    bool is_for_a_plain_field() const {
        const std::vector<Widget>& widgets = episode_.sight(after_, window_).tree->widgets();
        const auto takes_text = [&](const Widget& widget) {
            return widget.focused &&
                   (widget.addressed || (widget.role == Role::text && overlaps_any(marks_, widget.box)));
        };
        return std::ranges::any_of(widgets, takes_text) && std::ranges::none_of(widgets, &Widget::password);
    }

    /// A new mark in an element that the toolkit says holds the text. Some give away what a field masks.
    std::optional<Rect> claimed_echo() const {
        const SharedTree tree = episode_.sight(after_, window_).tree;
        const std::string text = normalised(typed_.text);
        for (const Element& element : tree->elements()) {
            if (!element.accessible || text.empty() || normalised(element.value).find(text) == std::string::npos)
                continue;
            std::vector<Rect> marks = marks_;
            std::erase_if(marks, [&](const Rect& mark) { return !element.box.contains(centre(mark)); });
            const auto is_mask = [&](const Rect& mark) {
                return is_masked(view().ink(mark)) || repeats_a_glyph(view().ink(mark));
            };
            if (!marks.empty() && std::ranges::none_of(marks, is_mask)) return first_words(marks);
            // A short text at the very edge of an editor may be no mark. No editor masks its text.
            if (marks.empty() && element.focused && element.multi_line && overlaps(changed_, element.box))
                return changed_ & element.box;
        }
        return {};
    }

    bool takes_typing(const Rect& mark) const {
        const auto panel = view().panel_around(mark);
        const auto has_caret = [&](const SharedObservation& frame) {
            return frame->at >= before_.at && frame->at < until_ && frame->views.contains(window_) &&
                   overlaps_any(frame->views.at(window_)->layout().carets, grown(mark, view().line_height(), 0));
        };
        return (panel && view().is_one_line(panel->box) && overlaps_any(fields_in(view()), mark)) ||
               std::ranges::any_of(episode_.timeline.frames(), has_caret);
    }

    /// Tests the new marks, their parts that changed (a prompt may stand before the echo), and all of them as one.
    bool any_fresh_ink(bool (*test)(const Ink&), bool where_typing_goes = false) const {
        if (typed_.text.find_first_not_of("*.-_=xoO0 ") == std::string::npos && typed_.text.size() < 4) return false;
        Rect line;
        for (const Rect& mark : marks_) {
            if (where_typing_goes && !takes_typing(mark)) continue;
            if (line.empty() || in_row(line, mark)) line |= mark;
            // One small mark among others is a full stop or a bullet of a list.
            const auto is_echo = [&](const Rect& box) {
                return !box.empty() && (marks_.size() == 1 || box.width > 2 * box.height) && test(view().ink(box));
            };
            if (is_echo(mark) || is_echo(mark & changed_)) return true;
        }
        return marks_.size() > 1 && !line.empty() && test(view().ink(line));
    }

    std::optional<Rect> read_echo(Reader& reader) const {
        constexpr size_t most_read = 12;
        std::string all;
        for (size_t index = 0; index < std::min(marks_.size(), most_read); ++index) {
            const std::string reading = reader.guess(view().ink(marks_[index]), typed_.text);
            if (reads_like(reading, typed_.text)) return marks_[index];
            all += reading + " ";
        }
        if (marks_.size() <= most_read && reads_like(all, typed_.text)) return marks_.front();
        return {};
    }

    Instant time_after(size_t key) const { return key + 1 < typed_.keys.size() ? typed_.keys[key + 1].at : until_; }

    /// Whether a line of varied glyphs has grown to about the text's length, key by key or before a caret.
    bool grows_a_line(const Rect& line, size_t letters) const {
        if (line.empty()) return false;
        const double each = 1.0 * (line & changed_).width / line.height / static_cast<double>(letters);
        const auto is_at_its_end = [&](const Rect& caret) {
            return gap(caret, line).x <= line.height && in_row(caret, line);
        };
        const bool has_caret = std::ranges::any_of(episode_.timeline.frames(), [&](const SharedObservation& frame) {
            return frame->at > before_.at && frame->at < until_ && shows_mark(*frame, window_, view(), line) &&
                   std::ranges::any_of(frame->views.at(window_)->layout().carets, is_at_its_end);
        });
        if (typed_.keys.empty()) return has_caret || marks_.size() > 1 || (each > 0.25 && each < 2);
        return each < 2.5 && (has_caret || (letters >= 3 && lengthens_key_by_key(line)));
    }

    /// An echo adds to its line, where a command's answer replaces it.
    bool lengthens_key_by_key(const Rect& line) const {
        const auto length_at = [&](Instant time) {
            const auto& views = episode_.timeline.before(time)->views;
            Rect all;
            for (const Mark& mark : views.contains(window_) ? views.at(window_)->layout().marks : std::vector<Mark>{}) {
                if (overlaps(mark.box, line)) all |= mark.box;
            }
            return all.width;
        };
        size_t longer = 0;
        // The first key may clear away a hint or a selection.
        for (size_t index = 1; index < typed_.keys.size(); ++index) {
            const int growth = length_at(time_after(index)) - length_at(typed_.keys[index].at);
            if (growth < -2 && !typed_.keys[index].key.text.empty()) return false;
            longer += growth > 0 ? 1 : 0;
        }
        return 2 * longer >= typed_.keys.size();
    }

    bool did_something() const {
        const size_t keys = typed_.keys.size();
        size_t visible = 0;
        for (size_t index = 0; index < keys; ++index) {
            const Observation& from = *episode_.timeline.before(typed_.keys[index].at);
            const Observation& to = *episode_.timeline.before(time_after(index));
            const std::vector<Rect> found = changes(from, to);
            const bool is_blink = found.size() == 1 && caret_sized(found[0]);
            if (from.app_windows().size() != to.app_windows().size() || (!found.empty() && !is_blink)) ++visible;
        }
        if (keys <= 3) return visible > 0;
        // A caret that only moves along its line, on keys that differ, is an echo in invisible ink.
        const std::set<char> distinct(typed_.text.begin(), typed_.text.end());
        if (marks_.empty() && distinct.size() > 2 && changed_.height <= 3 * view().line_height()) return false;
        return 10 * visible >= 7 * keys;
    }

    const Episode& episode_;
    WindowId window_;
    const Typed& typed_;
    Instant until_;
    const Observation& before_;
    const Observation& after_;
    Rect changed_;
    std::vector<Rect> marks_;
};

}  // namespace

Echo judge_echo(const Episode& episode, WindowId window, const Typed& typed, Instant until, Reader& reader) {
    return EchoJudge(episode, window, typed, until).judge(reader);
}

}  // namespace stillclick
