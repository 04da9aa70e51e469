#include "layout_painter.hpp"

#include <opencv2/imgproc.hpp>
#include "perception/elements/fitting.hpp"
#include "support/drawing.hpp"

namespace stillclick::testing {
namespace {

using Kind = Sketch::Kind;

void paint(Image& image, const Sketch::Part& part, std::string font) {
    if (part.kind == Kind::heading) font.insert(font.rfind(' '), " Bold");
    if (part.kind == Kind::card) cv::rectangle(image, part.box, cv::Scalar(150, 150, 150, 255));
    if (part.kind == Kind::field) cv::rectangle(image, part.box, cv::Scalar::all(255), cv::FILLED);
    if (part.kind == Kind::field || part.kind == Kind::button) {
        draw_button(image, part.box, part.text, font);
    } else if (!part.text.empty()) {
        draw_label(image, part.box, part.text, font);
    }
    if (!part.enabled) image(part.box).convertTo(image(part.box), -1, 0.4, 144);
}

Widget widget_of(const Sketch::Part& part) {
    Widget widget{.name = part.text, .box = part.box, .enabled = part.enabled, .parent = part.parent};
    widget.header = part.kind == Kind::column_heading;
    if (!part.text.empty()) widget.role = widget.header ? Role::item : Role::label;
    if (part.kind == Kind::button) widget.role = Role::button;
    if (part.kind == Kind::field) widget.role = Role::text;
    if (part.kind == Kind::list) widget.container = Container::list;
    if (part.kind == Kind::record) widget.container = part.parent >= 0 ? Container::row : Container::group;
    // A card's outline is only drawn.
    if (part.kind == Kind::card) widget.box = {};
    return widget;
}

}  // namespace

SharedTree painted(const LayoutPlan& plan) {
    const Sketch sketch = sketch_of(plan);
    Image image(sketch.size, CV_8UC4, cv::Scalar(240, 240, 240, 255));
    std::vector<Widget> widgets;
    const auto add = [&](const Sketch::Part& part) {
        paint(image, part, plan.font);
        if (!plan.has_tree) return;
        widgets.push_back(widget_of(part));
        widgets.back().handle = std::to_string(widgets.size());
    };
    std::ranges::for_each(sketch.parts, add);
    if (sketch.is_dimmed) {
        image.convertTo(image, -1, 0.5);
        const Rect dialog(image.cols - 150, image.rows - 44, 140, 36);
        cv::rectangle(image, dialog, cv::Scalar::all(255), cv::FILLED);
        add({Kind::record, bounds(image)});
        add({Kind::label, grown(dialog, -10, -6), "Session expired", static_cast<int>(sketch.parts.size())});
    }
    const auto view = std::make_shared<const View>(image);
    return std::make_shared<const ElementTree>(view, fitted(widgets, *view));
}

}  // namespace stillclick::testing
