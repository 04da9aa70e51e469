#pragma once

#include <condition_variable>
#include <deque>
#include <thread>

#include "perception/elements/element_tree.hpp"
#include "perception/elements/observation.hpp"
#include "platform/desktop.hpp"
#include "platform/widgets.hpp"

namespace stillclick {

/// The accessibility trees that some windows lately had, each with the pixels that it was read on.
class Trees {
public:
    void add(WindowId window, SharedView view, std::vector<Widget> widgets, Instant at = {}, Instant seen_at = {});
    /// A tree that was being read at that time may tell of what the input did, which its pixels do not show.
    void allow_for_input(Instant at);
    /// The view's elements, from the tree that fits it best, without the texts that are not the same in it. Only one
    /// thread may ask.
    SharedTree tree(WindowId window, const SharedView& view) const;
    /// Whether the window's last two trees agree, and were read since that time on what this view shows.
    bool is_settled(WindowId window, const View& view, Instant since) const;

private:
    std::vector<Widget> widgets(WindowId window, const View& view) const;

    struct Tree {
        WindowId window;
        SharedView view;
        std::vector<Widget> widgets;
        Instant at;
        Instant seen_at;  ///< of its pixels
    };
    std::deque<std::shared_ptr<const Tree>> trees_;
    mutable std::map<SharedView, SharedTree> made_;
};

/// Reads trees on a thread of its own, ahead of need: by the time a click is heard of, its dialog may have gone.
class TreeWatcher {
public:
    TreeWatcher(Widgets* widgets, const Clock& clock);
    ~TreeWatcher();

    /// Has the trees of these windows read, in place of any that are still waiting.
    void request(SharedObservation seen, std::vector<WindowId> windows);
    void note_input(Instant at);
    Trees trees() const;

private:
    void work(const std::stop_token& stop);

    Widgets* widgets_;
    const Clock& clock_;
    mutable std::mutex mutex_;
    std::condition_variable requested_;
    SharedObservation seen_;
    Instant requested_at_;
    Instant last_input_;
    std::vector<WindowId> waiting_;
    Trees trees_;
    std::jthread thread_;
};

}  // namespace stillclick
