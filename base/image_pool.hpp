#pragma once

#include "base/image.hpp"

namespace stillclick {

/// Whether this is all that holds these pixels, so that no other thread can see them being written.
inline bool is_held_once(const Image& image) { return CV_XADD(&image.u->refcount, 0) == 1; }

/// An image whose pixels are yet to be set, in the memory of one that nobody holds any more, if there is one. Fresh
/// memory for a full screen costs ten times as much as filling it. Any thread may call this.
Image pooled_image(Size size);

}  // namespace stillclick
