#include "render.hpp"

#include <fmt/core.h>
#include <gdk-pixbuf/gdk-pixbuf.h>
#include <pango/pangocairo.h>

#include <array>
#include <filesystem>
#include <stdexcept>

#include "perception/vision/fonts.hpp"

namespace stillclick::corpus {
namespace {

constexpr int margin = 14;

using Canvas = Owned<cairo_t, cairo_destroy>;

Canvas canvas_on(Image& image, const Colour& paper, const Colour& ink, double opacity) {
    image.setTo(cv::Scalar(paper[0], paper[1], paper[2], 255));
    const Owned<cairo_surface_t, cairo_surface_destroy> surface(
        cairo_image_surface_create_for_data(image.data, CAIRO_FORMAT_RGB24, image.cols, image.rows, int(image.step)));
    Canvas canvas(cairo_create(surface.get()));
    cairo_set_source_rgba(canvas.get(), ink[2] / 255.0, ink[1] / 255.0, ink[0] / 255.0, opacity);
    cairo_move_to(canvas.get(), margin, margin);
    return canvas;
}

Owned<PangoLayout, g_object_unref> lay_out(const std::string& text, const Look& look) {
    constexpr std::array smoothings{CAIRO_ANTIALIAS_GRAY, CAIRO_ANTIALIAS_SUBPIXEL, CAIRO_ANTIALIAS_NONE};
    constexpr std::array hintings{CAIRO_HINT_STYLE_NONE, CAIRO_HINT_STYLE_SLIGHT, CAIRO_HINT_STYLE_FULL};
    const Owned<PangoContext, g_object_unref> context(
        pango_font_map_create_context(pango_cairo_font_map_get_default()));
    const Owned<cairo_font_options_t, cairo_font_options_destroy> options(cairo_font_options_create());
    cairo_font_options_set_antialias(options.get(), smoothings[size_t(look.smoothing)]);
    cairo_font_options_set_subpixel_order(options.get(), CAIRO_SUBPIXEL_ORDER_RGB);
    cairo_font_options_set_hint_style(options.get(), hintings[look.hinting]);
    cairo_font_options_set_hint_metrics(options.get(),
                                        look.hinting > 0 ? CAIRO_HINT_METRICS_ON : CAIRO_HINT_METRICS_OFF);
    pango_cairo_context_set_font_options(context.get(), options.get());
    pango_context_set_round_glyph_positions(context.get(), look.hinting > 0);

    const Owned<PangoFontDescription, pango_font_description_free> font(pango_font_description_new());
    pango_font_description_set_family(font.get(), look.font.c_str());
    pango_font_description_set_weight(font.get(), look.bold ? PANGO_WEIGHT_BOLD : PANGO_WEIGHT_NORMAL);
    pango_font_description_set_absolute_size(font.get(), look.points * look.scale * 96 / 72 * PANGO_SCALE);
    Owned<PangoLayout, g_object_unref> layout(pango_layout_new(context.get()));
    pango_layout_set_font_description(layout.get(), font.get());
    pango_layout_set_text(layout.get(), text.c_str(), -1);
    return layout;
}

Image draw_text(const Subject& subject, const Look& look, const Colour& paper, const Colour& ink) {
    const auto layout = lay_out(subject.text, look);
    Size size;
    pango_layout_get_pixel_size(layout.get(), &size.width, &size.height);
    Image image(size + Size(2 * margin, 2 * margin), CV_8UC4);
    pango_cairo_show_layout(canvas_on(image, paper, ink, subject.opacity).get(), layout.get());
    return image;
}

/// As GTK does it: the picture's opacity, at the size of the device, is a stencil for the colour of text.
Image draw_icon(const Subject& subject, const Look& look, const Colour& paper, const Colour& ink) {
    const int side = int(16 * look.scale);
    const Owned<GdkPixbuf, g_object_unref> picture(
        gdk_pixbuf_new_from_file_at_size(subject.icon.c_str(), side, side, nullptr));
    if (!picture) throw std::runtime_error("cannot load " + subject.icon + ": install librsvg2-common");
    const cv::Mat pixels(gdk_pixbuf_get_height(picture.get()), gdk_pixbuf_get_width(picture.get()), CV_8UC4,
                         gdk_pixbuf_get_pixels(picture.get()), gdk_pixbuf_get_rowstride(picture.get()));
    cv::Mat stencil;
    cv::extractChannel(pixels, stencil, 3);
    if (subject.mirrored) cv::flip(stencil, stencil, 1);
    const Owned<cairo_surface_t, cairo_surface_destroy> mask(cairo_image_surface_create_for_data(
        stencil.data, CAIRO_FORMAT_A8, stencil.cols, stencil.rows, int(stencil.step)));
    Image image(side + 2 * margin, side + 2 * margin, CV_8UC4);
    cairo_mask_surface(canvas_on(image, paper, ink, subject.opacity).get(), mask.get(), margin, margin);
    return image;
}

}  // namespace

std::string Look::describe() const {
    return fmt::format("{}{} {} pt x{} {} smoothing {} hinting {}", font, bold ? " bold" : "", points, scale,
                       theme.name, int(smoothing), hinting);
}

std::string Subject::describe() const {
    return fmt::format("'{}{}'{}{}{}", text, std::filesystem::path(icon).stem().string(), mirrored ? " mirrored" : "",
                       opacity < 1 ? " disabled" : "",
                       signal == Colour() ? "" : fmt::format(" #{:02x}{:02x}{:02x}", signal[2], signal[1], signal[0]));
}

Image render(const Subject& subject, const Look& look) {
    Colour paper = look.theme.paper;
    Colour ink = look.theme.text;
    if (subject.signal != Colour()) {
        ink = subject.signal_fills ? Colour::all(255) : subject.signal;
        if (subject.signal_fills) paper = subject.signal;
    }
    Image image = subject.icon.empty() ? draw_text(subject, look, paper, ink) : draw_icon(subject, look, paper, ink);
    return image | cv::Scalar(0, 0, 0, 255);
}

bool font_is_installed(const std::string& family) {
    return pango_font_map_get_family(pango_cairo_font_map_get_default(), family.c_str()) != nullptr;
}

}  // namespace stillclick::corpus
