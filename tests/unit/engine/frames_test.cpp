#include "perception/elements/frame_stack.hpp"
#include "support/catch.hpp"

using namespace stillclick;

namespace {

/// A screen on which frames are drawn as a tiling window manager does, in the stages that a viewer may catch.
class Easel {
public:
    void fill(const Rect& box, int grey) { screen_(box) = cv::Scalar(grey, grey, grey, 255); }

    /// Leaves the content as it is, as X11 does until the app paints.
    void frame(const Rect& outer) {
        const Rect content = content_of(outer);
        const Image kept = screen_(content).clone();
        const Rect bar(outer.x, outer.y, outer.width, bar_height);
        fill(outer, 90);
        fill(bar, 140);
        fill(grown(bar, -1, -1), 90);
        kept.copyTo(screen_(content));
    }

    void window(const Rect& outer) {
        frame(outer);
        fill(content_of(outer), 240);
    }

    /// The frames that the stack now holds, topmost first.
    std::vector<Rect> seen() {
        stack.update(screen_, changed_boxes(shown_, screen_));
        shown_ = screen_.clone();
        std::vector<Rect> boxes;
        for (const FrameStack::Entry& entry : stack.entries()) boxes.push_back(entry.frame.outer);
        return boxes;
    }

    FrameStack stack{{}};

private:
    static constexpr int bar_height = 24;
    static Rect content_of(const Rect& outer) { return {outer.tl() + Point(2, bar_height), outer.br() - Point(2, 2)}; }

    Image screen_{600, 800, CV_8UC4, cv::Scalar(0, 0, 0, 255)};
    Image shown_;
};

const Rect main_box(200, 150, 400, 300);

}  // namespace

TEST_CASE("an inferred dialog comes and goes, and a window that moves stays the same one") {
    Easel easel;
    easel.window(main_box);
    REQUIRE(easel.seen() == std::vector{main_box});
    const WindowId id = easel.stack.entries()[0].id;

    const Rect dialog = GENERATE(Rect(300, 250, 200, 100), Rect(150, 300, 500, 100), Rect(450, 100, 250, 150));
    easel.window(dialog);
    REQUIRE(easel.seen() == std::vector{dialog, main_box});
    CHECK(easel.stack.entries()[0].kind == WindowKind::dialog);

    easel.fill(dialog, 0);
    easel.window(main_box);
    CHECK(easel.seen() == std::vector{main_box});

    easel.fill(main_box, 0);
    easel.window(main_box + Point(30, 40));
    REQUIRE(easel.seen() == std::vector{main_box + Point(30, 40)});
    CHECK(easel.stack.entries()[0].id == id);
}

TEST_CASE("an inferred window does not count as closed under a larger one, however that is painted") {
    Easel easel;
    easel.window(main_box);
    easel.seen();
    const Rect larger(100, 50, 600, 500);
    const bool frame_comes_first = GENERATE(true, false);
    frame_comes_first ? easel.frame(larger) : easel.fill(larger, 240);
    CHECK(std::ranges::count(easel.seen(), main_box) == 1);
    easel.window(larger);
    CHECK(easel.seen() == std::vector{larger, main_box});

    easel.fill(larger, 0);
    CHECK(easel.seen().empty());
}
