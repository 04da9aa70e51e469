#pragma once

#include "platform/copier.hpp"
#include "platform/x11/camera.hpp"
#include "platform/x11/top_level.hpp"

namespace stillclick::x11 {

/// What lies over a window, on the screen.
struct Cover {
    Region all;
    Region foreign;  ///< the part that is other programs', where it leaves its pixels behind when it goes
};

/// A copy of the pixels of one of the app's windows. They are read from the window and not from the root, so that a
/// compositor's delay, shadows and fading play no part.
class Mirror {
public:
    Mirror(Link& link, xcb_window_t window);
    ~Mirror();
    Mirror(const Mirror&) = delete;
    Mirror& operator=(const Mirror&) = delete;

    void damaged(const Rect& area) { add_roughly(damage_, area); }
    /// When `refresh` next has something to read: in the past, now or never.
    Instant due() const;

    void refresh(const TopLevel& top, const Cover& cover, Camera& camera);
    /// Takes back the refreshes since the last `publish`, which may have caught another window's pixels.
    void discard();
    /// Gives the window its pixels, and where they differ from those that were published before.
    void publish(Window& window);

private:
    /// All in the window's own coordinates.
    struct View {
        Rect box;
        Region visible;
        Region foreign;
        Region unpainted;  ///< uncovered by another program, and not yet drawn by the app
        Instant patience;  ///< until when `unpainted` is left black
        Image pixels;
    };

    void paint(const Rect& area, const Image& source);

    Link& link_;
    xcb_window_t window_;
    uint32_t damage_id_;
    Region damage_;
    Region damage_read_;  ///< since the last `publish`
    Copier copier_;
    Region touched_;  ///< in `view_.pixels`, since the last `publish`
    View view_;
    View published_;
};

}  // namespace stillclick::x11
