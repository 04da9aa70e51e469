#include "base/image_pool.hpp"

#include <algorithm>
#include <mutex>
#include <vector>

namespace stillclick {

Image pooled_image(Size size) {
    // Below this, the allocator keeps freed memory at hand by itself.
    constexpr int fewest_pixels = 256 * 1024;
    if (size.area() < fewest_pixels) return {size, CV_8UC4};

    static std::mutex mutex;
    static std::vector<Image> pool;
    const std::scoped_lock lock(mutex);
    const auto fits = [&](const Image& image) { return image.size() == size && is_held_once(image); };
    if (const auto found = std::ranges::find_if(pool, fits); found != pool.end()) return *found;
    std::erase_if(pool, is_held_once);
    return pool.emplace_back(size, CV_8UC4);
}

}  // namespace stillclick
