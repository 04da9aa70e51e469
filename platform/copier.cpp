#include "platform/copier.hpp"

#include "base/image_pool.hpp"

namespace stillclick {

void Copier::changed(const Rect& area) {
    for (Copy& copy : copies_) add_roughly(copy.outdated, area);
}

Image Copier::copy_of(const Image& picture) {
    // Whoever keeps frames for long, as a recorder does, must not be made to keep them for ever.
    constexpr size_t most_copies = 8;
    std::erase_if(copies_, [&](const Copy& copy) { return copy.pixels.size() != picture.size(); });
    auto spare = std::ranges::find_if(copies_, is_held_once, &Copy::pixels);
    if (spare == copies_.end()) {
        if (copies_.size() == most_copies) copies_.erase(copies_.begin());
        spare = copies_.insert(copies_.end(), {Image(picture.size(), picture.type()), {bounds(picture)}});
    }
    for (const Rect& area : clipped(spare->outdated, {bounds(picture)})) picture(area).copyTo(spare->pixels(area));
    spare->outdated.clear();
    return spare->pixels;
}

}  // namespace stillclick
