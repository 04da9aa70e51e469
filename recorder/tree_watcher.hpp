#pragma once

#include <condition_variable>
#include <deque>
#include <thread>

#include "perception/elements/observation.hpp"
#include "platform/desktop.hpp"
#include "platform/widgets.hpp"

namespace stillclick {

/// The accessibility trees that some windows lately had, each with the pixels that it was read on.
class Trees {
public:
    void add(WindowId window, SharedView view, std::vector<Widget> widgets);
    /// The widgets of the tree that fits this view of the window best, without those whose text is not the same in it.
    std::vector<Widget> widgets(WindowId window, const View& view) const;

private:
    struct Tree {
        WindowId window;
        SharedView view;
        std::vector<Widget> widgets;
    };
    std::deque<std::shared_ptr<const Tree>> trees_;
};

/// Reads trees on a thread of its own, ahead of need: by the time a click is heard of, its dialog may have gone.
class TreeWatcher {
public:
    TreeWatcher(Widgets* widgets, const Clock& clock);
    ~TreeWatcher();

    /// Has the trees of these windows read, in place of any that are still waiting.
    void request(SharedObservation seen, std::vector<WindowId> windows);
    Trees trees() const;

private:
    void work(const std::stop_token& stop);

    Widgets* widgets_;
    const Clock& clock_;
    mutable std::mutex mutex_;
    std::condition_variable requested_;
    SharedObservation seen_;
    std::vector<WindowId> waiting_;
    Trees trees_;
    std::jthread thread_;
};

}  // namespace stillclick
