#include "schema/image.hpp"

#include <fmt/core.h>
#include <spng.h>
#include <xxhash.h>
#include <zlib.h>

#include <array>
#include <cstdlib>
#include <memory>
#include <opencv2/imgproc.hpp>

#include "schema/errors.hpp"
#include "schema/limits.hpp"

namespace stillclick {
namespace {

using Codec = std::unique_ptr<spng_ctx, decltype(&spng_ctx_free)>;

void check_decoding(int error) {
    if (error != 0) throw UsageError(fmt::format("it is damaged or is no PNG file ({})", spng_strerror(error)));
}

void check_encoding(int error) {
    if (error != 0) throw MachineError(fmt::format("cannot encode a picture: {}", spng_strerror(error)));
}

Codec decoder(std::string_view bytes) {
    Codec codec(spng_ctx_new(0), spng_ctx_free);
    check_decoding(bytes.empty() ? SPNG_IO_EOF : spng_set_png_buffer(codec.get(), bytes.data(), bytes.size()));
    return codec;
}

Size size_within_limits(const Codec& codec) {
    spng_ihdr header{};
    check_decoding(spng_get_ihdr(codec.get(), &header));
    if (std::max(header.width, header.height) > limits::picture_side ||
        size_t{header.width} * header.height > limits::picture_pixels) {
        throw UsageError(fmt::format("it is {}x{} pixels; the limit is {} a side and {} in all", header.width,
                                     header.height, limits::picture_side, limits::picture_pixels));
    }
    return {static_cast<int>(header.width), static_cast<int>(header.height)};
}

uint32_t big_endian(std::string_view bytes) {
    uint32_t number = 0;
    for (const unsigned char byte : bytes.substr(0, 4)) number = number << 8 | byte;
    return number;
}

}  // namespace

uint64_t pixel_hash(const Image& image) {
    const std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> state(XXH3_createState(), XXH3_freeState);
    XXH3_64bits_reset(state.get());
    const std::array size{image.cols, image.rows};
    XXH3_64bits_update(state.get(), size.data(), sizeof size);
    for (int y = 0; y < image.rows; ++y) XXH3_64bits_update(state.get(), image.ptr(y), image.cols * image.elemSize());
    return XXH3_64bits_digest(state.get());
}

std::string picture_name(const Image& image) { return fmt::format("{:012x}", pixel_hash(image) >> 16); }

std::string encode_png(const Image& image) {
    cv::Mat rgb;
    cv::cvtColor(image, rgb, cv::COLOR_BGRA2RGB);
    const Codec codec(spng_ctx_new(SPNG_CTX_ENCODER), spng_ctx_free);
    spng_ihdr header{.width = static_cast<uint32_t>(rgb.cols),
                     .height = static_cast<uint32_t>(rgb.rows),
                     .bit_depth = 8,
                     .color_type = SPNG_COLOR_TYPE_TRUECOLOR};
    check_encoding(spng_set_ihdr(codec.get(), &header));
    check_encoding(spng_set_option(codec.get(), SPNG_ENCODE_TO_BUFFER, 1));
    // Filters are made for photographs; flat colours and repeated glyphs pack well without them.
    check_encoding(spng_set_option(codec.get(), SPNG_FILTER_CHOICE, SPNG_DISABLE_FILTERING));
    check_encoding(
        spng_encode_image(codec.get(), rgb.data, rgb.total() * rgb.elemSize(), SPNG_FMT_PNG, SPNG_ENCODE_FINALIZE));
    size_t size = 0;
    int error = 0;
    const std::unique_ptr<void, decltype(&std::free)> bytes(spng_get_png_buffer(codec.get(), &size, &error), std::free);
    check_encoding(error);
    return {static_cast<const char*>(bytes.get()), size};
}

Image decode_png(std::string_view bytes) {
    const Codec codec = decoder(bytes);
    cv::Mat rgb(size_within_limits(codec), CV_8UC3);
    check_decoding(spng_decode_image(codec.get(), rgb.data, rgb.total() * rgb.elemSize(), SPNG_FMT_RGB8, 0));
    Image image;
    cv::cvtColor(rgb, image, cv::COLOR_RGB2BGRA);
    return image;
}

void check_png(std::string_view bytes) {
    size_within_limits(decoder(bytes));
    // After the signature come chunks: a length, a type, the data, and a checksum of the type and the data.
    constexpr size_t signature = 8;
    constexpr size_t frame = 12;
    for (bytes.remove_prefix(signature); bytes.size() >= frame;) {
        const size_t length = big_endian(bytes);
        if (length > bytes.size() - frame) break;
        const std::string_view summed = bytes.substr(4, length + 4);
        const auto sum = crc32_z(0, reinterpret_cast<const Bytef*>(summed.data()), summed.size());
        if (sum != big_endian(bytes.substr(length + 8))) check_decoding(SPNG_ECHUNK_CRC);
        if (summed.starts_with("IEND")) return;
        bytes.remove_prefix(length + frame);
    }
    check_decoding(SPNG_IO_EOF);
}

}  // namespace stillclick
