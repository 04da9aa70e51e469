#pragma once

#include "perception/elements/titles.hpp"
#include "perception/vision/frames.hpp"
#include "platform/region.hpp"
#include "platform/scene.hpp"

namespace stillclick {

/// Follows the frames of windows from one picture of a screen to the next.
class FrameStack {
public:
    struct Entry {
        WindowId id = 0;
        WindowKind kind = WindowKind::main;
        WindowFrame frame;
        Title title;
        Region blinds;       ///< boxes that hide it and are no frames
        int most_vivid = 0;  ///< that its bar has been
        int lit_at = 0;      ///< the update at which it appeared, or its bar last became more vivid
    };

    explicit FrameStack(std::vector<Pattern> expected_titles) : titles_(std::move(expected_titles)) {}

    /// Returns whether titles had to be read, which takes a while.
    bool update(const Image& screen, const Region& changed);
    /// Topmost first. No id is 0 or 1.
    const std::vector<Entry>& entries() const { return entries_; }
    /// The window whose bar says that it has the focus; 0 if that is none, or cannot be told.
    WindowId focus() const;

private:
    bool may_alter_frames(const Image& screen, const Region& changed) const;
    bool is_hidden(Entry& entry, const Image& screen, const Region& changed, Region covers) const;
    void follow(const Image& screen, const Region& changed);
    void restack(const Image& screen);
    void read_title(Entry& entry, const Image& screen, const Region& covers);
    bool is_dialog(const Entry& entry, WindowId last_known) const;

    TitleReader titles_;
    std::vector<Entry> entries_;
    WindowId last_id_ = 1;
    int updates_ = 0;
};

}  // namespace stillclick
