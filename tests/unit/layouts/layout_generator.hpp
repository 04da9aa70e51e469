#pragma once

#include <random>

#include "perception/elements/element_tree.hpp"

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

struct DrawnLayout {
    SharedTree tree;
    SharedView view;
    std::vector<Rect> controls;  ///< by record
};

LayoutPlan random_layout(std::mt19937& random);
DrawnLayout drawn(const LayoutPlan& plan);
std::string describe(const LayoutPlan& plan);

}  // namespace stillclick::testing
