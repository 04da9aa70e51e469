#include <nlohmann/json.hpp>
#include "base/files.hpp"
#include "perception/elements/fitting.hpp"
#include "platform/session.hpp"
#include "support/catch.hpp"
#include "support/fixture.hpp"
#include "unit/layouts/layout_trial.hpp"

namespace stillclick::testing {
namespace {

std::string encoded(const LayoutPlan& plan, const std::string& title) {
    constexpr std::array kinds{"label", "heading", "label", "button", "field", "card", "group", "group"};
    const Sketch sketch = sketch_of(plan);
    nlohmann::json parts;
    for (const auto& [kind, box, text, parent, enabled] : sketch.parts) {
        parts.push_back(
            {kinds.at(static_cast<size_t>(kind)), {box.x, box.y, box.width, box.height}, text, parent, enabled});
    }
    return nlohmann::json{{"title", title},
                          {"size", {sketch.size.width, sketch.size.height}},
                          {"dimmed", sketch.is_dimmed},
                          {"parts", parts}}
        .dump();
}

/// Has a toolkit show layouts, one after another, in one window.
class ToolkitRenderer {
public:
    explicit ToolkitRenderer(const std::string& toolkit)
        : desktop_(session_->start(
              {"/usr/bin/python3", "-B", fixture_program("layouts")[0], toolkit, files_ / "layout.json"})) {}

    SharedTree render(const LayoutPlan& plan) {
        const std::string title = std::to_string(++count_);
        write_file(files_ / "layout.json", encoded(plan, title));
        const Instant deadline = desktop_.clock.now() + patience;
        do {
            for (const Window& window : desktop_.screen.look().windows) {
                if (window.title != title) continue;
                const auto view = std::make_shared<const View>(window.pixels(Rect({}, sketch_of(plan).size)).clone());
                const auto widgets = plan.has_tree ? desktop_.widgets->in(window, deadline) : std::vector<Widget>{};
                return std::make_shared<const ElementTree>(view, fitted(widgets, *view));
            }
        } while (desktop_.screen.wait_for_change(deadline));
        throw std::runtime_error("the layout was not shown; the app wrote:\n" + desktop_.app.output());
    }

private:
    Scratch files_;
    std::unique_ptr<Session> session_ = open_session({.screen = {.size = {1300, 1700}}});
    Desktop desktop_;
    int count_ = 0;
};

}  // namespace

TEST_CASE("In the layouts of real toolkits a caption's own control is taken, or none", "[toolkits]") {
    const std::string toolkit = GENERATE("qt", "gtk", "tk");
    CAPTURE(toolkit);
    ToolkitRenderer renderer(toolkit);
    try_layouts([&](const LayoutPlan& plan) { return renderer.render(plan); }, 40);
}

}  // namespace stillclick::testing
