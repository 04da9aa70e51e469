#pragma once

#include "platform/region.hpp"

namespace stillclick {

/// Gives copies of a picture that changes a little at a time. A copy that nobody holds any more is used again, and
/// only what has changed since is copied into it.
class Copier {
public:
    /// Notes that the picture has changed here.
    void changed(const Rect& area);
    /// The caller may write to it, if it says where.
    Image copy_of(const Image& picture);

private:
    struct Copy {
        Image pixels;
        Region outdated;
    };

    std::vector<Copy> copies_;
};

}  // namespace stillclick
