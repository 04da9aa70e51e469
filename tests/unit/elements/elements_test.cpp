#include <random>

#include "base/files.hpp"
#include "perception/elements/fitting.hpp"
#include "perception/guards/checks.hpp"
#include "perception/locator/aim.hpp"
#include "perception/locator/describe.hpp"
#include "perception/locator/find.hpp"
#include "perception/locator/machine_figures.hpp"
#include "perception/vision/compare.hpp"
#include "support/catch.hpp"
#include "support/drawing.hpp"
#include "support/tree_file.hpp"

namespace stillclick::testing {
namespace {

Reader& reader() {
    static Reader shared;
    return shared;
}

Sight sight_of(const Image& pixels, const std::vector<Widget>& widgets) {
    const auto view = std::make_shared<const View>(pixels);
    return {view, std::make_shared<const ElementTree>(view, fitted(widgets, *view))};
}

/// A window of a real program, as tests/capture saved it.
struct Captured {
    explicit Captured(const std::string& name)
        : pixels(decode_png(read_file(folder + name + ".png").value())),
          widgets(decode_widgets(read_file(folder + name + ".json").value())) {}

    Sight sight() const { return sight_of(pixels, widgets); }

    const std::string folder = SOURCE_DIR "/tests/unit/elements/corpus/";
    Image pixels;
    std::vector<Widget> widgets;
};

Description described(const Sight& sight, Point point) {
    return describe_subject(sight, subject_at(*sight.tree, point, false), point, {reader()});
}

Finding found(const Query& query, const Sight& sight) {
    const Recognizers recognizers{reader(), [&]() -> auto& { return *sight.tree; }};
    const Finding by_shapes = find(query, *sight.view, nullptr);
    return by_shapes.matches.size() == 1 ? by_shapes : find(query, *sight.view, &recognizers);
}

Finding found(const std::string& text, const Sight& sight) {
    return found({.target = {Pattern::parse(text)}, .label = Wanted{Pattern::parse(text)}}, sight);
}

/// Labels and buttons in a column, as pixels and as a toolkit tells of them.
struct Form {
    Widget& add(Role role, const std::string& text, const Rect& box, int parent = -1) {
        (role == Role::button ? draw_button : draw_label)(pixels, box, text, "DejaVu Sans 15px");
        return widgets.emplace_back(Widget{.role = role, .name = text, .box = box, .parent = parent});
    }

    int open(Container container, const Rect& box, int parent = -1) {
        widgets.push_back({.box = box, .container = container, .parent = parent});
        return static_cast<int>(widgets.size()) - 1;
    }

    Sight sight() const { return sight_of(pixels, widgets); }

    Image pixels{300, 500, CV_8UC4, cv::Scalar(240, 240, 240, 255)};
    std::vector<Widget> widgets;
};

Form one_invoice(const std::string& name) {
    Form form;
    const int list = form.open(Container::list, {10, 10, 480, 200});
    form.add(Role::item, "$14.50", {20, 20, 100, 34}, list);
    form.add(Role::item, name, {130, 20, 150, 34}, list);
    form.add(Role::button, "Delete", {330, 20, 90, 34}, list);
    return form;
}

}  // namespace

TEST_CASE("In real programs a target reads like the task") {
    const auto [program, x, y, expected] = GENERATE(table<std::string, int, int, std::string>({
        {"geany", 227, 56, "Save All"},
        {"gnumeric", 121, 81, "Bold"},
        {"ghex", 618, 28, "Find a string in the hex document"},
        {"kolourpaint", 19, 193, "Flood Fill"},
        {"kolourpaint", 180, 40, "Save"},
        {"speedcrunch", 190, 11, "设置(T)"},
        {"linguist", 62, 41, "Save All"},
        {"linguist", 350, 129, "Remove item"},
        {"logisim", 58, 161, "Gates"},
        {"git_gui", 290, 372, "Rescan"},
        {"chromium", 1064, 408, "Approve near EX-2043"},
    }));
    CAPTURE(program);
    CHECK(describe(described(Captured(program).sight(), {x, y}).target) == expected);
}

TEST_CASE("Whatever is pointed at in a real program is found again, also after a change far from it") {
    const std::string program = GENERATE("geany", "gnumeric", "ghex", "kolourpaint", "speedcrunch", "linguist",
                                         "logisim", "git_gui", "chromium");
    const Captured captured(program);
    const Sight sight = captured.sight();
    CHECK(sight.tree->is_accessible() == (program != "git_gui"));
    std::mt19937 random(5);
    const auto& elements = sight.tree->elements();
    for (int round = 0; round < 8; ++round) {
        const Rect& box = elements[random() % elements.size()].box;
        const Point point =
            box.tl() + Point(static_cast<int>(random() % box.width), static_cast<int>(random() % box.height));
        const Description description = described(sight, point);
        const Query query = description.query(sight.view, {});
        CAPTURE(program, point, describe(description.target));
        REQUIRE(query.recorded);

        const Image changed = captured.pixels.clone();
        const int far_row = point.y < changed.rows / 2 ? changed.rows - 12 : 2;
        changed(Rect(changed.cols - 60, far_row, 8, 8)).setTo(cv::Scalar(0, 0, 200, 255));
        const Sight live = sight_of(changed, captured.widgets);
        const Finding finding = found(query, live);
        REQUIRE(finding.matches.size() == 1);
        const auto aim = aim_at(query, finding.matches[0], *live.view);
        REQUIRE(aim);
        CHECK(touches(description.region, aim->point));
    }
}

TEST_CASE("Each element lies in its parent, whichever source gave the two") {
    const Sight sight = Captured(GENERATE("chromium", "git_gui")).sight();
    size_t nested = 0;
    for (const Element& element : sight.tree->elements()) {
        const Element* parent = sight.tree->parent_of(element);
        if (parent == nullptr) continue;
        ++nested;
        CHECK((parent->is_container() && encloses(grown(parent->box, 2, 2), element.box)));
    }
    CHECK(nested > 10);
}

TEST_CASE("A tree that is shifted as a whole is put in its place, and one that fits nowhere is not used") {
    Captured captured("gnumeric");
    for (Widget& widget : captured.widgets) widget.box += Point(60, 45);
    CHECK(describe(described(captured.sight(), {121, 81}).target) == "Bold");
    captured.pixels = Captured("speedcrunch").pixels;
    CHECK_FALSE(captured.sight().tree->is_accessible());
}

TEST_CASE("A part that is misplaced within its parent is put there, with all but what was in place") {
    Form form;
    const int outer = form.open(Container::group, {0, 40, 500, 260});
    const int inner = form.open(Container::group, {0, 0, 500, 260}, outer);
    const int bar = form.open(Container::bar, {0, 0, 500, 40}, inner);
    form.add(Role::button, "Sort", {10, 43, 80, 34}, bar).box.y -= 40;
    form.add(Role::button, "Font", {110, 43, 80, 34}, bar);
    const Sight sight = form.sight();
    CHECK(sight.tree->at({50, 60})->name == "Sort");
    CHECK(sight.tree->at({150, 60})->name == "Font");
}

TEST_CASE("A row's button goes by the row's name, also when that is the only row") {
    const Sight recorded = one_invoice("Harbor Foods").sight();
    const Description description = described(recorded, {375, 37});
    CHECK(describe(description.target) == "Delete near Harbor Foods");
    CHECK(found(description.query(recorded.view, {}), one_invoice("Maple Dental").sight()).matches.empty());
}

TEST_CASE("Where the pixels prove another text than the tree has, they win") {
    Form form;
    form.add(Role::label, "Total 4280", {20, 20, 150, 30}).name = "Total 4200";
    CHECK(found("Total 4200", form.sight()).matches.empty());
    CHECK(found("Total 4280", form.sight()).matches.size() == 1);
}

TEST_CASE("A text is whole across its lines") {
    Form form;
    form.add(Role::label, "The invoice could", {20, 20, 200, 20});
    form.add(Role::label, "not be sent", {20, 40, 200, 20});
    form.widgets = {{.role = Role::label, .name = "The invoice could not be sent", .box = {18, 18, 200, 44}}};
    CHECK(found("The invoice could not be sent", form.sight()).matches.size() == 1);
}

TEST_CASE("What lies under a dialog within the window is not what a click reaches") {
    Form form;
    form.widgets.push_back({.role = Role::button, .name = "Archive", .box = {210, 105, 70, 24}});
    form.add(Role::button, "Cancel", {200, 100, 90, 34}, form.open(Container::dialog, {100, 50, 300, 200}));
    CHECK(form.sight().tree->at({245, 117})->name == "Cancel");
    CHECK(found("Archive", form.sight()).matches.empty());
}

TEST_CASE("A text that a page has dimmed behind its dialog does not pass for the dialog's own") {
    const auto page = [](const std::string& asked) {
        Form form;
        form.add(Role::label, "1280.00", {10, 10, 100, 24});
        cv::Mat dimmed = form.pixels / 2 + cv::Scalar(0, 0, 0, 255);
        dimmed(Rect(100, 80, 300, 150)).setTo(cv::Scalar(240, 240, 240, 255));
        form.pixels = dimmed;
        form.add(Role::label, asked, {120, 100, 100, 24}, form.open(Container::dialog, {0, 0, 500, 300}));
        return form.sight();
    };
    const Sight recorded = page("1280.00");
    const Name amount =
        Namer{reader()}.name(recorded.view, recorded.view->marks_in({100, 80, 300, 150}).at(0), *recorded.tree);
    const Check check = Shows{{amount.label}};
    const auto holds_in = [&](const Sight& sight) {
        struct OneWindow : Sensors {
            Reader& text_reader() override { return reader(); }
            const ElementTree& tree(const Observation& /*seen*/, const Window& /*window*/) override {
                return *elements;
            }
            SharedTree elements;
        } sensors;
        sensors.elements = sight.tree;
        const Window window{.id = 1, .ours = true, .box = sight.view->whole(), .pixels = sight.view->pixels()};
        const auto seen = std::make_shared<const Observation>(
            Observation{.scene = {.windows = {window}}, .views = {{1, sight.view}}});
        const Probe probe{&check, {.target = {amount.label}, .label = amount.wanted()}};
        return evaluate(probe, {seen->app_windows()}, sensors, {seen, Effort::meaning}).holds;
    };
    CHECK(holds_in(recorded));
    CHECK_FALSE(holds_in(page("7280.00")));
}

TEST_CASE("Selecting a word leaves a line's strokes, and another digit does not") {
    const auto line = [](const std::string& text, bool selected) {
        Image image(40, 200, CV_8UC4, cv::Scalar::all(255));
        if (selected) image(Rect(60, 4, 60, 32)).setTo(cv::Scalar(250, 200, 150, 255));
        draw_label(image, {10, 5, 180, 30}, text, "DejaVu Sans Mono 15px");
        return image;
    };
    const Image plain = line("PORT = 8030", false);
    const Rect box = segment(plain).marks.at(0).box;
    CHECK(same_strokes(plain, line("PORT = 8030", true), box));
    CHECK_FALSE(same_strokes(plain, line("PORT = 8080", true), box));
}

TEST_CASE("Free space and a heap meter are the machine's figures, and counts are not") {
    CHECK(machine_figures("4 files: 50 bytes | Free space: 75.1 GiB") == std::vector<std::string>{"75.1 GiB"});
    CHECK(machine_figures("124/388MB") == std::vector<std::string>{"124/388MB"});
    CHECK(machine_figures("3 rows returned in 12ms") == std::vector<std::string>{"12ms"});
    CHECK(machine_figures("4 items, 12 MBA students").empty());
}

}  // namespace stillclick::testing
