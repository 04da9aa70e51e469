#include "base/image.hpp"

#include <fmt/core.h>
#include <xxhash.h>

#include <array>
#include <memory>

namespace stillclick {

uint64_t pixel_hash(const Image& image) {
    const std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> state(XXH3_createState(), XXH3_freeState);
    XXH3_64bits_reset(state.get());
    const std::array size{image.cols, image.rows};
    XXH3_64bits_update(state.get(), size.data(), sizeof size);
    for (int y = 0; y < image.rows; ++y) XXH3_64bits_update(state.get(), image.ptr(y), image.cols * image.elemSize());
    return XXH3_64bits_digest(state.get());
}

std::string picture_name(const Image& image) { return fmt::format("{:012x}", pixel_hash(image) >> 16); }

}  // namespace stillclick
