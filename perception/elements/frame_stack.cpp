#include "perception/elements/frame_stack.hpp"

namespace stillclick {
namespace {

/// The least difference in vividness that tells a bar with the focus from one without.
constexpr int clearly_more = 25;
/// Shares of an outline: one that is all there, and one that a menu may be lying across.
constexpr double intact = 0.9;
constexpr double mostly_there = 0.6;

bool lies_in(const Region& region, Point point) {
    return std::ranges::any_of(region, [&](const Rect& box) { return grown(box, 1, 1).contains(point); });
}

/// How much of the outline shows, where nothing covers it.
double shown_beside(const Image& screen, const Rect& box, const Region& covers) {
    return outline_shown(screen, box, [&](Point point) { return !lies_in(covers, point); }).value_or(1);
}

bool same_top(const WindowFrame& a, const WindowFrame& b) {
    return a.outer.tl() == b.outer.tl() && a.outer.width == b.outer.width;
}

/// Bars of different heights are drawn by different programs, so their colours say nothing of each other.
bool outshines(const FrameStack::Entry& a, const FrameStack::Entry& b) {
    return std::abs(a.frame.bar.height - b.frame.bar.height) <= 2 &&
           a.title.vividness > b.title.vividness + clearly_more;
}

}  // namespace

bool FrameStack::update(const Image& screen, const Region& changed) {
    if (!may_alter_frames(screen, changed)) return false;
    ++updates_;
    const size_t readings = titles_.readings();
    const WindowId last_known = last_id_;
    follow(screen, changed);
    restack(screen);
    Region covers;
    for (Entry& entry : entries_) {
        if (entry.id > last_known && is_dialog(entry, last_known)) entry.kind = WindowKind::dialog;
        if (entry.blinds.empty()) read_title(entry, screen, covers);
        covers.push_back(entry.frame.outer);
    }
    return titles_.readings() != readings;
}

/// Most changes are small, within a window, and near no new title bar; they are not worth a search of the whole screen.
bool FrameStack::may_alter_frames(const Image& screen, const Region& changed) const {
    constexpr int most_pixels = 10'000;
    const auto is_altered = [&](const Entry& entry) {
        return !without(clipped(changed, {grown(entry.frame.outer, 1, 1)}), {grown(entry.frame.inner, -1, -1)}).empty();
    };
    if (std::ranges::any_of(entries_, is_altered)) return true;
    if (std::ranges::any_of(changed, [](const Rect& box) { return box.area() > most_pixels; })) return true;
    const Rect all = extents(changed);
    return std::ranges::any_of(find_frames(screen, {all.y, all.br().y}), [&](const WindowFrame& frame) {
        return std::ranges::none_of(entries_, [&](const Entry& entry) { return same_top(entry.frame, frame); });
    });
}

/// Whether a frame that was not found is still there. Other frames may have come over it, or a box that has just been
/// drawn from outside it: a window whose bar is yet to be painted, or that has none.
bool FrameStack::is_hidden(Entry& entry, const Image& screen, const Region& changed, Region covers) const {
    const Rect& outer = entry.frame.outer;
    // A frame that has only been drawn anew, or has grown, does not hide what it was.
    if (std::ranges::any_of(covers, [&](const Rect& cover) { return cv::norm(cover.tl() - outer.tl()) < 4; }))
        return false;
    // A new window may have seemed to be behind it, as long as it had not painted over it.
    for (const Entry& other : entries_) {
        if (other.id > entry.id && shown_beside(screen, other.frame.outer, {}) >= mostly_there)
            covers.push_back(other.frame.outer);
    }
    std::erase_if(entry.blinds, [&](const Rect& box) { return shown_beside(screen, box, covers) < mostly_there; });
    covers.insert(covers.end(), entry.blinds.begin(), entry.blinds.end());
    if (shown_beside(screen, outer, covers) >= mostly_there) return true;
    const Region elsewhere = without(changed, {grown(outer, 2, 2)});
    for (const Rect& box : find_boxes(screen)) {
        const auto is_drawn = [&](Point corner) { return lies_in(elsewhere, corner); };
        if (overlaps(box, outer) && is_drawn(box.tl()) && is_drawn(box.br())) entry.blinds.push_back(box);
    }
    covers.insert(covers.end(), entry.blinds.begin(), entry.blinds.end());
    return shown_beside(screen, outer, covers) >= mostly_there;
}

void FrameStack::follow(const Image& screen, const Region& changed) {
    std::vector<WindowFrame> found = find_frames(screen, {0, screen.rows});
    Region covers;
    for (const WindowFrame& frame : found) {
        const auto is_known = [&](const Entry& entry) { return same_top(entry.frame, frame); };
        if (std::ranges::none_of(entries_, is_known)) covers.push_back(frame.outer);
    }
    std::vector<Entry> kept;
    std::vector<Entry> gone;
    for (Entry& entry : entries_) {
        WindowFrame& frame = entry.frame;
        const auto again = std::ranges::find_if(found, [&](const auto& other) { return same_top(frame, other); });
        if (again != found.end()) {
            const bool is_cut_short =
                again->outer.height < frame.outer.height && shown_beside(screen, frame.outer, covers) >= intact;
            if (again->outer == frame.outer) frame.inner &= again->inner;
            if (again->outer != frame.outer && !is_cut_short) frame = *again;
            entry.blinds.clear();
            found.erase(again);
        } else if (!is_hidden(entry, screen, changed, covers)) {
            gone.push_back(std::move(entry));
            continue;
        }
        covers.push_back(frame.outer);
        kept.push_back(std::move(entry));
    }
    std::ranges::sort(found, std::greater(), [](const WindowFrame& frame) { return frame.outer.area(); });
    for (const WindowFrame& frame : found) {
        const auto moved =
            std::ranges::find(gone, frame.outer.size(), [](auto& old) { return old.frame.outer.size(); });
        Entry entry = moved != gone.end() ? *moved : Entry{.id = ++last_id_, .lit_at = updates_};
        if (moved != gone.end()) gone.erase(moved);
        entry.frame = frame;
        kept.insert(kept.begin(), std::move(entry));
    }
    entries_ = std::move(kept);
}

/// Where two frames meet, the one on top shows its outline. One that has none there says nothing.
void FrameStack::restack(const Image& screen) {
    constexpr double unknown = 0.5;
    constexpr double margin = 0.35;
    const auto shown_within = [&](const Entry& entry, const Entry& other) {
        const Rect within = grown(other.frame.outer, -2, -2);
        const auto counts = [&](Point point) { return within.contains(point); };
        return outline_shown(screen, entry.frame.outer, counts).value_or(unknown);
    };
    for (auto lower = entries_.begin(); lower != entries_.end(); ++lower) {
        const auto upper = std::find_if(entries_.begin(), lower, [&](const Entry& other) {
            return shown_within(*lower, other) > shown_within(other, *lower) + margin;
        });
        std::rotate(upper, lower, lower + 1);
    }
}

/// While the title is hidden, the last one stands.
void FrameStack::read_title(Entry& entry, const Image& screen, const Region& covers) {
    const Rect& bar = entry.frame.bar;
    const Region pieces = without({bar}, covers);
    const auto holds_title = [&](const Rect& piece) {
        if (piece.y != bar.y || 5 * piece.height < 4 * bar.height) return false;
        const Rect words = grown(entry.title.box + bar.tl(), bar.height / 2, 0) & bar;
        return piece.width == bar.width || (!entry.title.box.empty() && encloses(piece, words));
    };
    const auto piece = std::ranges::find_if(pieces, holds_title);
    if (piece == pieces.end()) return;
    Title title = titles_.title_in(screen(*piece));
    title.box += piece->tl() - bar.tl();
    if (title.vividness > entry.title.vividness + clearly_more) entry.lit_at = updates_;
    entry.most_vivid = std::max(entry.most_vivid, title.vividness);
    entry.title = std::move(title);
}

/// One that opens over a window or beside a larger one, or that stood in the middle of a larger one from the start.
bool FrameStack::is_dialog(const Entry& entry, WindowId last_known) const {
    const Rect& box = entry.frame.outer;
    return std::ranges::any_of(entries_, [&](const Entry& each) {
        const Rect& other = each.frame.outer;
        const bool is_larger = other.area() > box.area();
        return each.id <= last_known ? is_larger || overlaps(other, box) : is_larger && other.contains(centre(box));
    });
}

/// Of the bars that are lit, it is the last to light up, or else the one that outshines others of its kind.
WindowId FrameStack::focus() const {
    std::map<std::pair<int, bool>, WindowId> lit;
    for (const Entry& entry : entries_) {
        const auto dims = [&](const Entry& other) { return outshines(other, entry); };
        if (entry.title.vividness + clearly_more < entry.most_vivid || std::ranges::any_of(entries_, dims)) continue;
        const bool stands_out =
            std::ranges::any_of(entries_, [&](const Entry& other) { return outshines(entry, other); });
        if (const auto [place, is_first] = lit.try_emplace({entry.lit_at, stands_out}, entry.id); !is_first)
            place->second = 0;
    }
    return lit.empty() ? 0 : lit.rbegin()->second;
}

}  // namespace stillclick
