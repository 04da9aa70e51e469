#include "layout_generator.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "perception/elements/fitting.hpp"
#include "support/drawing.hpp"

namespace stillclick::testing {
namespace {

constexpr int margin = 16;
const Size caption_size{96, 22};
const Size control_size{84, 30};

class Painter {
public:
    Painter(const LayoutPlan& plan, Size size) : plan_(plan), image_(size, CV_8UC4, cv::Scalar(240, 240, 240, 255)) {}

    void label(const Rect& box, const std::string& text, int parent, bool header = false) {
        draw_label(image_, box, text, plan_.font);
        add({.role = header ? Role::item : Role::label, .name = text, .box = box, .header = header, .parent = parent});
    }

    void heading(const Rect& box, const std::string& text) {
        std::string font = plan_.font;
        draw_label(image_, box, text, font.insert(font.rfind(' '), " Bold"));
        add({.role = Role::label, .name = text, .box = box});
    }

    void control(const Rect& box, ControlState state, int parent) {
        const bool is_field = plan_.arrangement == Arrangement::form;
        if (is_field) cv::rectangle(image_, box, cv::Scalar(255, 255, 255, 255), cv::FILLED);
        draw_button(image_, box, is_field ? "" : "Pay", plan_.font);
        if (state == ControlState::disabled) image_(box).convertTo(image_(box), -1, 0.4, 144);
        add({.role = is_field ? Role::text : Role::button,
             .name = is_field ? "" : "Pay",
             .box = box,
             .enabled = state != ControlState::disabled,
             .parent = parent});
    }

    int container(const Rect& box, Container kind, int parent) {
        return add({.box = box, .container = kind, .parent = parent});
    }
    void frame(const Rect& box) { cv::rectangle(image_, box, cv::Scalar(150, 150, 150, 255)); }

    void backdrop() {
        image_.convertTo(image_, -1, 0.5);
        const Rect dialog(image_.cols - 150, image_.rows - 44, 140, 36);
        cv::rectangle(image_, dialog, cv::Scalar(255, 255, 255, 255), cv::FILLED);
        label(grown(dialog, -10, -6), "Session expired", container(bounds(image_), Container::group, -1));
    }

    DrawnLayout finish(std::vector<Rect> controls) {
        const auto view = std::make_shared<const View>(image_);
        if (!plan_.has_tree) widgets_.clear();
        return {std::make_shared<const ElementTree>(view, fitted(widgets_, *view)), view, std::move(controls)};
    }

private:
    int add(Widget widget) {
        widget.handle = std::to_string(widgets_.size());
        widgets_.push_back(std::move(widget));
        return static_cast<int>(widgets_.size()) - 1;
    }

    const LayoutPlan& plan_;
    Image image_;
    std::vector<Widget> widgets_;
};

/// The places in one record, from its top left corner.
struct Parts {
    Rect caption{{}, caption_size};
    Rect detail{{}, caption_size};
    Rect control{{}, control_size};
    Size size;
};

Parts parts_of(const LayoutPlan& plan) {
    Parts parts;
    std::vector<Rect*> order{&parts.caption};
    if (!plan.records[0].detail.empty()) order.push_back(&parts.detail);
    const bool caption_first = plan.side == CaptionSide::left || plan.side == CaptionSide::above;
    order.insert(caption_first ? order.end() : order.begin(), &parts.control);
    const bool is_level = plan.side == CaptionSide::left || plan.side == CaptionSide::right;
    const int padding = plan.arrangement == Arrangement::cards ? 10 : 0;
    Rect all;
    int next = padding;
    for (Rect* part : order) {
        *part += is_level ? Point(next, padding + (control_size.height - part->height) / 2) : Point(padding, next);
        next += (is_level ? part->width : part->height) + plan.inner_gap;
        all |= *part;
    }
    parts.size = Size(all.br() + Point(padding, padding));
    return parts;
}

}  // namespace

LayoutPlan random_layout(std::mt19937& random) {
    const auto between = [&](int least, int most) { return least + static_cast<int>(random() % (most - least + 1)); };
    constexpr std::array fonts{"DejaVu Sans 13px", "Liberation Sans 14px", "Cantarell 15px", "DejaVu Serif 14px"};
    LayoutPlan plan{static_cast<Arrangement>(between(0, 4)), static_cast<CaptionSide>(between(0, 3))};
    if (plan.arrangement == Arrangement::table) plan.side = between(0, 3) > 0 ? CaptionSide::left : CaptionSide::right;
    const bool is_single = plan.arrangement == Arrangement::rows || plan.arrangement == Arrangement::table;
    plan.columns = is_single ? 1 : between(plan.arrangement == Arrangement::grid ? 2 : 1, 3);
    plan.inner_gap = between(6, 12);
    plan.outer_gap = plan.inner_gap + between(0, 24);
    plan.font = fonts.at(between(0, 3));
    plan.has_heading = between(0, 1) == 1;
    plan.has_status = between(0, 1) == 1;
    plan.has_tree = between(0, 1) == 1;
    plan.tree_has_records = between(0, 1) == 1;

    std::array names{"Alder",   "Birch Lane", "Cedar",   "Dunmore", "Elm Court",
                     "Fenwick", "Glenside",   "Harbour", "Kestrel"};
    std::shuffle(names.begin(), names.end(), random);
    const bool is_numbered = between(0, 1) == 1;
    const bool has_details =
        plan.arrangement == Arrangement::table || (plan.arrangement == Arrangement::cards && between(0, 1) == 1);
    const int first = between(10, 80);
    for (int index = 0, count = between(2, is_single ? 5 : 9); index < count; ++index) {
        plan.records.push_back({is_numbered ? fmt::format("Invoice {}", first + index) : names.at(index),
                                has_details ? fmt::format("${}.50", between(10, 99)) : ""});
    }
    return plan;
}

DrawnLayout drawn(const LayoutPlan& plan) {
    const Parts parts = parts_of(plan);
    const Size pitch = parts.size + Size(plan.outer_gap, plan.outer_gap);
    const int lines = (static_cast<int>(plan.records.size()) + plan.columns - 1) / plan.columns;
    const bool is_table = plan.arrangement == Arrangement::table;
    const int top = margin + (plan.has_heading || is_table ? caption_size.height + plan.outer_gap : 0);
    const Rect content(margin, top, plan.columns * pitch.width, lines * pitch.height);
    Painter painter(plan, {std::max(320, content.br().x + margin), content.br().y + 80});

    const int list = is_table ? painter.container(content | Rect(margin, margin, 1, 1), Container::list, -1) : -1;
    if (is_table) {
        painter.label(Rect({margin + parts.caption.x, margin}, caption_size), "Name", list, true);
        painter.label(Rect({margin + parts.detail.x, margin}, caption_size), "Amount", list, true);
    } else if (plan.has_heading) {
        painter.heading({margin, margin, 200, caption_size.height}, "Open payments");
    }
    std::vector<Rect> controls;
    for (int index = 0; index < std::ssize(plan.records); ++index) {
        const Record& record = plan.records[index];
        const Point corner =
            content.tl() + Point(index % plan.columns * pitch.width, index / plan.columns * pitch.height);
        const Rect box(corner, parts.size);
        if (plan.arrangement == Arrangement::cards) painter.frame(box);
        const int parent =
            plan.tree_has_records ? painter.container(box, is_table ? Container::row : Container::group, list) : list;
        painter.label(parts.caption + corner, record.caption, parent);
        if (!record.detail.empty()) painter.label(parts.detail + corner, record.detail, parent);
        controls.push_back(parts.control + corner);
        if (record.state != ControlState::gone) painter.control(controls.back(), record.state, parent);
    }
    if (plan.has_status) painter.label({margin, content.br().y, 120, caption_size.height}, "Ready", -1);
    if (std::ranges::count(plan.records, ControlState::covered, &Record::state) > 0) painter.backdrop();
    return painter.finish(std::move(controls));
}

std::string describe(const LayoutPlan& plan) {
    constexpr std::array arrangements{"rows", "grid", "cards", "form", "table"};
    constexpr std::array sides{"left", "above", "right", "below"};
    constexpr std::array states{"", "(gone)", "(disabled)", "(covered)"};
    std::string text = fmt::format("{} of {} columns, captions {}, gaps {} and {}{}{}, {}:",
                                   arrangements.at(static_cast<size_t>(plan.arrangement)), plan.columns,
                                   sides.at(static_cast<size_t>(plan.side)), plan.inner_gap, plan.outer_gap,
                                   plan.has_heading ? ", heading" : "", plan.has_status ? ", status" : "",
                                   !plan.has_tree          ? "no tree"
                                   : plan.tree_has_records ? "nested tree"
                                                           : "flat tree");
    for (const Record& record : plan.records)
        text += fmt::format(" {}{},", record.caption, states.at(static_cast<size_t>(record.state)));
    return text;
}

}  // namespace stillclick::testing
