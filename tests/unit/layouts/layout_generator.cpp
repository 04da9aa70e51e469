#include "layout_generator.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace stillclick::testing {
namespace {

constexpr int margin = 16;
const Size caption_size{96, 22};
const Size control_size{84, 30};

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

Sketch sketch_of(const LayoutPlan& plan) {
    using enum Sketch::Kind;
    const Parts parts = parts_of(plan);
    const Size pitch = parts.size + Size(plan.outer_gap, plan.outer_gap);
    const int lines = (static_cast<int>(plan.records.size()) + plan.columns - 1) / plan.columns;
    const bool is_table = plan.arrangement == Arrangement::table;
    const int top = margin + (plan.has_heading || is_table ? caption_size.height + plan.outer_gap : 0);
    const Rect content(margin, top, plan.columns * pitch.width, lines * pitch.height);
    Sketch sketch{{std::max(320, content.br().x + margin), content.br().y + 80}};
    const auto add = [&](Sketch::Part part) {
        sketch.parts.push_back(std::move(part));
        return static_cast<int>(sketch.parts.size()) - 1;
    };

    const int table = is_table ? add({list, content | Rect(margin, margin, 1, 1)}) : -1;
    if (is_table) {
        add({column_heading, Rect({margin + parts.caption.x, margin}, caption_size), "Name", table});
        add({column_heading, Rect({margin + parts.detail.x, margin}, caption_size), "Amount", table});
    } else if (plan.has_heading) {
        add({heading, {margin, margin, 200, caption_size.height}, "Open payments"});
    }
    for (int index = 0; index < std::ssize(plan.records); ++index) {
        const Record& each = plan.records[index];
        const Point corner =
            content.tl() + Point(index % plan.columns * pitch.width, index / plan.columns * pitch.height);
        const Rect box(corner, parts.size);
        if (plan.arrangement == Arrangement::cards) add({card, box, "", table});
        const int parent = plan.tree_has_records ? add({record, box, "", table}) : table;
        add({label, parts.caption + corner, each.caption, parent});
        if (!each.detail.empty()) add({label, parts.detail + corner, each.detail, parent});
        sketch.controls.push_back(parts.control + corner);
        if (each.state == ControlState::gone) continue;
        const bool is_field = plan.arrangement == Arrangement::form;
        add({is_field ? field : button, sketch.controls.back(), is_field ? "" : "Pay", parent,
             each.state != ControlState::disabled});
    }
    if (plan.has_status) add({label, {margin, content.br().y, 120, caption_size.height}, "Ready"});
    sketch.is_dimmed = std::ranges::count(plan.records, ControlState::covered, &Record::state) > 0;
    return sketch;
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
