#pragma once

#include <random>
#include <string>
#include <vector>

#include "base/geometry.hpp"

namespace stillclick::testing {

enum class Arrangement { rows, grid, cards, form, table };
/// Where a caption stands, seen from its control.
enum class CaptionSide { left, above, right, below };
enum class ControlState { there, gone, disabled, covered };

struct Record {
    std::string caption;
    std::string detail;
    ControlState state = ControlState::there;
};

/// A window of records that each have a caption and a control: a field in a form, and otherwise a button `Pay`.
struct LayoutPlan {
    Arrangement arrangement;
    CaptionSide side;
    std::vector<Record> records;
    int columns;
    int inner_gap;  ///< between a caption and its control
    int outer_gap;  ///< between records
    std::string font;
    bool has_heading;
    bool has_status;
    bool has_tree;
    bool tree_has_records;  ///< or else it is flat, as that of a grid is
};

/// The widgets of a layout in their places, each after its parent.
struct Sketch {
    enum class Kind { label, heading, column_heading, button, field, card, record, list };
    struct Part {
        Kind kind;
        Rect box;
        std::string text;
        int parent = -1;
        bool enabled = true;
    };

    Size size;
    std::vector<Part> parts;
    std::vector<Rect> controls;  ///< by record
    bool is_dimmed = false;      ///< by a backdrop, with a message on it
};

LayoutPlan random_layout(std::mt19937& random);
Sketch sketch_of(const LayoutPlan& plan);
std::string describe(const LayoutPlan& plan);

}  // namespace stillclick::testing
