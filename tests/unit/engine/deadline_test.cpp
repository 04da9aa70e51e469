#include "fake_desktop.hpp"
#include "player/flow/stage.hpp"
#include "support/catch.hpp"
#include "support/drawing.hpp"

namespace stillclick {
namespace {

TEST_CASE("Reading that outlasts a step's deadline is cut short, and the reader can be used again") {
    Image image(40, 200, CV_8UC4, cv::Scalar(244, 244, 244, 255));
    testing::draw_label(image, bounds(image), "Invoice 4711", "DejaVu Sans 15px");
    const View view(image);
    const Ink ink = view.ink(view.layout().marks.at(0).box);
    testing::FakeDesktop desktop;
    Stage stage(desktop.desktop());
    const std::vector<std::string> no_secrets;
    Call call(desktop, 10s, no_secrets);
    int readings = 0;
    const auto read_slowly = [&](const Round&) -> std::optional<NotYet> {
        for (; readings < 80; ++readings) {
            stage.pause(1s);
            stage.reader.guess(ink);
        }
        return {};
    };
    CHECK_THROWS_AS(stage.until(call, read_slowly), StepFailed);
    CHECK(readings >= 10);
    CHECK(readings < 15);
    CHECK(stage.reader.confirms(ink, Pattern::literal("Invoice 4711")));
}

}  // namespace
}  // namespace stillclick
