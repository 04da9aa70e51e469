#include "perception/redaction/script_redactor.hpp"
#include "player/flow/secret_blanks.hpp"
#include "schema/yaml.hpp"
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
    Reader reader;
    const std::vector<std::string> unknown;
    SecretBlanks blanks(reader, unknown);
    blanks.watch(permit);
    CHECK(blanks.applied(1, form_with("tok-91xq", "Ready"))->marks_in(status_line).size() == 1);

    const SharedView kept = blanks.applied(1, form_with("tok-91xq", status));
    CHECK(kept->marks_in(name_field).empty());
    CHECK(kept->marks_in(status_line).empty());
    CHECK(kept->marks_in(other_line).size() == 1);
}

TEST_CASE("A secret is read off a window and off its title bar, whole or in part, and words like it stay") {
    const auto [status, tells] = GENERATE(table<std::string, bool>(
        {{"Hello Password-91xq", true}, {"Ends in d-91xq", true}, {"PASSWORD-91XQ", true}, {"Password", false}}));
    Reader reader;
    Redactor redactor(reader, [] { return std::vector<std::string>{"Password-91xq"}; });
    const SharedView view = form_with("", status);
    Observation seen;
    seen.scene.windows.push_back(
        {.id = 1, .ours = true, .pixels = view->pixels(), .frame = {{{}, view->pixels().clone()}}});
    seen.views[1] = view;
    const Screenshot kept = redactor.applied(std::make_shared<const Observation>(seen))->screenshot();
    REQUIRE(kept.panes.size() == 2);
    for (const Screenshot::Pane& pane : kept.panes) {
        CHECK(View(pane.pixels).marks_in(status_line).empty() == tells);
        CHECK(View(pane.pixels).marks_in(other_line).size() == 1);
    }
}

TEST_CASE("A recorded script holds no secret and no part of one") {
    Script script = read_script(R"(format: 1
steps:
  - click: Copy tok-91xq-55
    window: Key tok-91x... - Vault
    then: [Sent tok-91xq..., Delivered]
  - type: tok-91xq-55
)",
                                "flow.yaml");
    redact(script, {{"TOKEN", "tok-91xq-55"}});
    CHECK(describe(*target_of(script.steps[0].action)).find("Copy ${TOKEN}") != std::string::npos);
    CHECK(script.steps[0].window->source() == "Key *... - Vault");
    CHECK(script.steps[0].then.size() == 1);
    CHECK(std::get<Type>(script.steps[1].action).text.source() == "${TOKEN}");
}

}  // namespace stillclick
