#include "layout_painter.hpp"
#include "layout_trial.hpp"
#include "perception/guards/target_in_view.hpp"
#include "perception/locator/describe.hpp"
#include "support/catch.hpp"

namespace stillclick::testing {

TEST_CASE("In random layouts a caption's own control is taken, or none") { try_layouts(painted, 200); }

TEST_CASE("A button that was recorded on the only card is not taken on another") {
    const bool has_tree = GENERATE(false, true);
    LayoutPlan plan{Arrangement::cards,
                    CaptionSide::above,
                    {{"Birch Lane"}},
                    1,
                    8,
                    12,
                    "DejaVu Sans 13px",
                    true,
                    false,
                    has_tree,
                    true};
    Reader reader;
    const SharedTree recorded = painted(plan);
    const Point point = centre(sketch_of(plan).controls[0]);
    const Query query =
        describe_subject({recorded->shared_view(), recorded}, subject_at(*recorded, point, false), point, Namer{reader})
            .query(recorded->shared_view(), {});
    const auto is_taken = [&] {
        const SharedTree tree = painted(plan);
        return reachable(query, tree->view(), {reader, [&]() -> auto& { return *tree; }}).has_value();
    };
    CHECK(is_taken());
    plan.records[0].caption = "Elm Court";
    CHECK_FALSE(is_taken());
}

}  // namespace stillclick::testing
