#include "recorder/tree_watcher.hpp"

#include <ranges>

#include "base/log.hpp"
#include "perception/elements/fitting.hpp"
#include "perception/elements/match.hpp"
#include "perception/vision/compare.hpp"

namespace stillclick {
namespace {

constexpr size_t most_trees = 24;
constexpr Duration read_timeout = 3s;

bool shows_the_same(const Widget& widget, const View& then, const View& now) {
    if (equal_in(then, now, widget.box)) return true;
    // The figure on a badge need not be a mark.
    if (widget.role == Role::label && now.marks_in(widget.box).empty())
        return same_ink(then.ink(widget.box), now.ink(widget.box));
    // A highlight on it or beside it may change how its marks are cut.
    const Rect face = grown(widget.box, -widget.box.height / 6, -widget.box.height / 6);
    if (widget.role == Role::button && !face.empty() && same_strokes(then.pixels(), now.pixels(), face)) return true;
    return std::ranges::equal(then.marks_in(widget.box), now.marks_in(widget.box), [&](const Rect& a, const Rect& b) {
        return same_place(a, b) && same_ink(then.ink(a), now.ink(b));
    });
}

void drop_changed(std::vector<Widget>& widgets, const View& then, const View& now) {
    for (Widget& widget : widgets) {
        if (widget.container != Container::none || shows_the_same(widget, then, now)) continue;
        // A field or a cell is still there when its text has changed.
        widget.value.clear();
        if (widget.role != Role::text && !widget.addressed) widget.box = {};
    }
}

}  // namespace

void Trees::add(WindowId window, SharedView view, std::vector<Widget> widgets, Instant at, Instant seen_at) {
    if (trees_.size() == most_trees) trees_.pop_front();
    made_.clear();
    trees_.push_back(std::make_shared<const Tree>(Tree{window, std::move(view), std::move(widgets), at, seen_at}));
}

void Trees::allow_for_input(Instant at) {
    for (std::shared_ptr<const Tree>& tree : trees_) {
        if (at < tree->seen_at || at > tree->at) continue;
        Tree doubted = *tree;
        // A longer text is checked against its pixels when it is used.
        for (Widget& widget : doubted.widgets) {
            if (widget.role == Role::label && !wordy(widget.box)) widget.box = {};
        }
        tree = std::make_shared<const Tree>(std::move(doubted));
        made_.clear();
    }
}

std::vector<Widget> Trees::widgets(WindowId window, const View& view) const {
    const Tree* best = nullptr;
    double least_apart = 0;
    for (auto each = trees_.rbegin(); each != trees_.rend() && (best == nullptr || least_apart > 0); ++each) {
        const Tree& tree = **each;
        if (tree.window != window || tree.view->whole() != view.whole()) continue;
        const double apart =
            same_content(*tree.view, view, {}) ? 0 : cv::norm(tree.view->pixels(), view.pixels(), cv::NORM_L1);
        if (best != nullptr && apart >= least_apart) continue;
        best = &tree;
        least_apart = apart;
    }
    if (best == nullptr) return {};
    std::vector<Widget> widgets = best->widgets;
    drop_changed(widgets, *best->view, view);
    return widgets;
}

SharedTree Trees::tree(WindowId window, const SharedView& view) const {
    SharedTree& made = made_[view];
    if (!made) made = std::make_shared<const ElementTree>(view, widgets(window, *view));
    return made;
}

bool Trees::is_settled(WindowId window, const View& view, Instant since) const {
    std::optional<size_t> size;
    for (const auto& each : std::views::reverse(trees_)) {
        const Tree& tree = *each;
        if (tree.window != window) continue;
        if (tree.at < since || !same_content(*tree.view, view, {})) return false;
        if (size) return size == tree.widgets.size();
        size = tree.widgets.size();
    }
    return false;
}

TreeWatcher::TreeWatcher(Widgets* widgets, const Clock& clock) : widgets_(widgets), clock_(clock) {
    if (widgets != nullptr) thread_ = std::jthread([this](const std::stop_token& stop) { work(stop); });
}

/// It wakes the thread itself: with MinGW, a wait on the token can hang as it ends.
TreeWatcher::~TreeWatcher() {
    const std::scoped_lock lock(mutex_);
    thread_.request_stop();
    requested_.notify_one();
}

void TreeWatcher::request(SharedObservation seen, std::vector<WindowId> windows) {
    const std::scoped_lock lock(mutex_);
    for (const WindowId earlier : waiting_) {
        if (std::ranges::count(windows, earlier) == 0) windows.push_back(earlier);
    }
    seen_ = std::move(seen);
    requested_at_ = clock_.now();
    waiting_ = std::move(windows);
    requested_.notify_one();
}

void TreeWatcher::note_input(Instant at) {
    const std::scoped_lock lock(mutex_);
    last_input_ = at;
    trees_.allow_for_input(at);
}

Trees TreeWatcher::trees() const {
    const std::scoped_lock lock(mutex_);
    return trees_;
}

void TreeWatcher::work(const std::stop_token& stop) try {
    std::unique_lock lock(mutex_);
    while (true) {
        requested_.wait(lock, [&] { return stop.stop_requested() || !waiting_.empty(); });
        if (stop.stop_requested()) return;
        const SharedObservation seen = seen_;
        const Instant seen_at = requested_at_;
        const Instant last_input = last_input_;
        const Window* window = seen->window(waiting_.front());
        waiting_.erase(waiting_.begin());
        if (window == nullptr) continue;
        lock.unlock();
        // Reading holds the app up, and hover changes nothing that a tree tells. Only this thread writes to them.
        std::vector<Widget> widgets;
        if (!trees_.is_settled(window->id, seen->view(*window), last_input))
            widgets = widgets_->in(*window, clock_.now() + read_timeout);
        const size_t told = widgets.size();
        if (!widgets.empty()) widgets = fitted(std::move(widgets), seen->view(*window));
        if (told > 0)
            log::debug("{} has {} widgets, which {}", describe(*window), told, widgets.empty() ? "do not fit" : "fit");
        lock.lock();
        // What has changed while the tree was read may be told of as it was or as it is.
        if (const SharedObservation latest = seen_; latest != seen && latest->views.contains(window->id)) {
            lock.unlock();
            drop_changed(widgets, seen->view(*window), *latest->views.at(window->id));
            lock.lock();
        }
        if (widgets.empty()) continue;
        trees_.add(window->id, seen->views.at(window->id), std::move(widgets), clock_.now(), seen_at);
        trees_.allow_for_input(last_input_);
    }
} catch (const std::exception& error) {
    log::warning("recording goes on without accessibility: {}", error.what());
}

}  // namespace stillclick
