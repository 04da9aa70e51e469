#include "player/flow/secret_blanks.hpp"
#include "support/catch.hpp"
#include "support/drawing.hpp"

namespace stillclick {
namespace {

const Rect name_field(10, 10, 200, 30);
const Rect status_line(10, 60, 380, 30);
const Rect other_line(10, 100, 380, 30);

SharedView form_with(const std::string& name, const std::string& status) {
    Image image(140, 400, CV_8UC4, cv::Scalar(244, 244, 244, 255));
    const std::string font = "DejaVu Sans 15px";
    testing::draw_label(image, name_field, name, font);
    testing::draw_label(image, status_line, status, font);
    testing::draw_label(image, other_line, "Nothing else has happened today", font);
    return std::make_shared<View>(image);
}

}  // namespace

TEST_CASE("A secret that the app repeats within other text is blanked, and other lines stay") {
    const std::string status = GENERATE("tok-91xq", "Saved tok-91xq for you", "key=tok-91xq;");
    const Window window{.id = 1};
    Observation before;
    before.views[1] = form_with("", "Ready");
    Permit permit{{.seen = std::make_shared<Observation>(before), .window = &window}, Match{.box = name_field}};
    SecretBlanks blanks;
    blanks.watch(permit);
    CHECK(blanks.applied(1, form_with("tok-91xq", "Ready"))->marks_in(status_line).size() == 1);

    const SharedView kept = blanks.applied(1, form_with("tok-91xq", status));
    CHECK(kept->marks_in(name_field).empty());
    CHECK(kept->marks_in(status_line).empty());
    CHECK(kept->marks_in(other_line).size() == 1);
}

}  // namespace stillclick
