#include <fmt/core.h>
#include <libdeflate.h>
#include <spng.h>

#include <cstdlib>
#include <memory>
#include <opencv2/imgproc.hpp>

#include "base/errors.hpp"
#include "base/image_pool.hpp"
#include "base/limits.hpp"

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
    if (bytes.starts_with("version https://git-lfs."))
        throw UsageError("it is a Git LFS pointer, and `git lfs pull` fetches the picture");
    Codec codec(spng_ctx_new(0), spng_ctx_free);
    check_decoding(bytes.empty() ? SPNG_IO_EOF : spng_set_png_buffer(codec.get(), bytes.data(), bytes.size()));
    return codec;
}

spng_ihdr header_within_limits(const Codec& codec) {
    spng_ihdr header{};
    check_decoding(spng_get_ihdr(codec.get(), &header));
    if (std::max(header.width, header.height) > limits::picture_side ||
        size_t{header.width} * header.height > limits::picture_pixels) {
        throw UsageError(fmt::format("it is {}x{} pixels; the limit is {} a side and {} in all", header.width,
                                     header.height, limits::picture_side, limits::picture_pixels));
    }
    return header;
}

uint32_t big_endian(std::string_view bytes) {
    uint32_t number = 0;
    for (const unsigned char byte : bytes.substr(0, 4)) number = number << 8 | byte;
    return number;
}

/// The data of each IDAT chunk, once the checksums of all chunks hold.
std::vector<std::string_view> packed_pixels(std::string_view bytes) {
    // After the signature come chunks: a length, a type, the data, and a checksum of the type and the data.
    constexpr size_t signature = 8;
    constexpr size_t frame = 12;
    std::vector<std::string_view> parts;
    for (bytes.remove_prefix(signature);;) {
        const size_t length = big_endian(bytes);
        if (bytes.size() < frame + length) check_decoding(SPNG_IO_EOF);
        const std::string_view summed = bytes.substr(4, length + 4);
        if (libdeflate_crc32(0, summed.data(), summed.size()) != big_endian(bytes.substr(length + 8))) {
            check_decoding(SPNG_ECHUNK_CRC);
        }
        if (summed.starts_with("IEND")) return parts;
        if (summed.starts_with("IDAT")) parts.push_back(summed.substr(4));
        bytes.remove_prefix(length + frame);
    }
}

/// Unpacks the kind of file that encode_png() writes, RGB rows without filters, ten times as fast as libspng does: its
/// zlib copies a flat colour byte by byte. A replay does this twice a step. False for any other kind.
bool unpack_plain(std::string_view bytes, const spng_ihdr& header, Image& image) {
    if (header.color_type != SPNG_COLOR_TYPE_TRUECOLOR || header.bit_depth != 8 || header.interlace_method != 0) {
        return false;
    }
    std::string packed;
    for (const std::string_view part : packed_pixels(bytes)) packed += part;
    // Each row begins with a byte that names its filter.
    const Image scratch = pooled_image(image.size());
    const cv::Mat rows(image.rows, 1 + 3 * image.cols, CV_8U, scratch.data);
    const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> inflater(
        libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
    const auto result =
        libdeflate_zlib_decompress(inflater.get(), packed.data(), packed.size(), rows.data, rows.total(), nullptr);
    if (result != LIBDEFLATE_SUCCESS || cv::countNonZero(rows.col(0)) > 0) return false;
    cv::cvtColor(cv::Mat(image.size(), CV_8UC3, rows.data + 1, rows.step), image, cv::COLOR_RGB2BGRA);
    return true;
}

}  // namespace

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
    const spng_ihdr header = header_within_limits(codec);
    Image image = pooled_image(cv::Size_(header.width, header.height));
    if (unpack_plain(bytes, header, image)) return image;
    cv::Mat rgb(image.size(), CV_8UC3);
    check_decoding(spng_decode_image(codec.get(), rgb.data, rgb.total() * rgb.elemSize(), SPNG_FMT_RGB8, 0));
    cv::cvtColor(rgb, image, cv::COLOR_RGB2BGRA);
    return image;
}

void check_png(std::string_view bytes) {
    header_within_limits(decoder(bytes));
    packed_pixels(bytes);
}

}  // namespace stillclick
