#include <fstream>
#include <random>
#include <sstream>

#include "base/errors.hpp"
#include "perception/vision/compare.hpp"
#include "perception/vision/reader.hpp"
#include "support/catch.hpp"
#include "support/drawing.hpp"
#include "support/scratch.hpp"

namespace stillclick {
namespace {

const cv::Scalar black(0, 0, 0, 255);
const cv::Scalar white(255, 255, 255, 255);

/// A screenshot of a real toolkit.
struct Screen {
    explicit Screen(const std::string& name) {
        std::ostringstream bytes;
        bytes << std::ifstream(SOURCE_DIR "/tests/unit/vision/screens/" + name + ".png", std::ios::binary).rdbuf();
        image = decode_png(bytes.str());
        layout = segment(image);
    }

    Mark mark_at(Point point) const {
        const auto mark = std::ranges::find_if(layout.marks, [&](const Mark& m) { return m.box.contains(point); });
        REQUIRE(mark != layout.marks.end());
        return *mark;
    }

    Ink ink_at(Point point) const { return ink_of(image, mark_at(point).box); }

    /// A 1 or a 0 for each toggle: column by column, from the top.
    std::string toggles() const {
        std::vector<Toggle> sorted = layout.toggles;
        std::ranges::sort(sorted, {}, [](const Toggle& t) { return std::pair(t.box.x / 50, centre(t.box).y); });
        std::string states;
        for (const Toggle& toggle : sorted) states += toggle.on ? '1' : '0';
        return states;
    }

    Image image;
    Layout layout;
};

Reader& reader() {
    static Reader one;
    return one;
}

bool says(const Ink& ink, std::string_view pattern) { return reader().confirms(ink, Pattern::parse(pattern)); }

Image blank(int width, int height) { return {height, width, CV_8UC4, white}; }

Image noise(int width, int height) {
    Image image(height, width, CV_8UC4);
    cv::RNG(7).fill(image, cv::RNG::UNIFORM, cv::Scalar(0, 0, 0, 255), cv::Scalar::all(256));
    return image;
}

}  // namespace

TEST_CASE("Each label of a real window is one mark, which is proven to say its text") {
    using Labels = std::pair<std::string, std::vector<std::string>>;
    const auto [name, labels] = GENERATE(
        Labels{"gtk",
               {"Name", "Q3 report", "Include drafts", "Export all", "Paid: 1.10, thanks", "Invoice 13", ".", "-", "=",
                "1", "|", "i", "口", "回", "0", "Export all: 1.5 i l", "Open my page", "Total | $120.00"}},
        Labels{"gtk-dark-chinese", {"姓名", "回国人口", "全部导出", "导出完成，共 4 项：王芳。", "发票 13"}},
        Labels{"gtk-2x-chinese", {"包含草稿", "全部导出", "口", "回", "Total | $120.00"}},
        Labels{"gtk-menu", {"New", "New Window", "Open...", "Save As...", "Shift+Ctrl+S"}},
        Labels{"qt", {"File", "Edit", "Save as", "Q3 report", "Export all", "Invoice 13", "4200"}},
        Labels{"tk", {"File", "Save as", "Options", "Send copy", "Export all", "4201", "O"}},
        Labels{"chromium",
               {"Note", "Yearly", "Export all", "Open my page", "Invoice 13 gypsy", "4200", "王芳", "1.10"}});
    const Screen screen(name);
    for (const std::string& label : labels) {
        INFO(name << ": " << label);
        CHECK(std::ranges::any_of(screen.layout.marks, [&](const Mark& mark) {
            return reader().confirms(ink_of(screen.image, mark.box), Pattern::literal(label));
        }));
    }
}

TEST_CASE("Toggles are found with their states, and no glyph or icon is one") {
    CHECK(Screen("gtk").toggles() == "110010");
    CHECK(Screen("gtk-dark-chinese").toggles() == "110010");
    CHECK(Screen("gtk-2x-chinese").toggles() == "110010");
    CHECK(Screen("qt").toggles() == "1010");
    CHECK(Screen("tk").toggles() == "10101010");
    CHECK(Screen("chromium").toggles() == "1010");
}

TEST_CASE("A button is a panel, and an icon of several pieces is its one mark") {
    const Screen screen("gtk");
    for (int x = 25; x < 400; x += 48) {
        const Rect icon = screen.mark_at({x, 206}).box;
        const auto button = std::ranges::find_if(screen.layout.panels, [&](const Panel& panel) {
            return encloses(panel.box, icon) && panel.box.width < 40;
        });
        REQUIRE(button != screen.layout.panels.end());
        const auto is_on_it = [&](const Mark& mark) { return encloses(button->box, mark.box); };
        CHECK(std::ranges::count_if(screen.layout.marks, is_on_it) == 1);
    }
}

TEST_CASE("A caret is no part of the text that it follows") {
    const Screen focused("gtk");
    REQUIRE(focused.layout.carets.size() == 1);
    CHECK(same_ink(focused.ink_at({90, 25}), Screen("gtk-dark-chinese").ink_at({80, 25})));

    const Screen terminal("xterm");
    REQUIRE(terminal.layout.carets.size() == 1);
    Image without = terminal.image.clone();
    without(terminal.layout.carets[0]).setTo(white);
    CHECK(segment(without).marks.back().box == terminal.layout.marks.back().box);
    CHECK(terminal.layout.marks.back().box.x < 5);
}

TEST_CASE("A dotted focus ring, however close, leaves a mark as it was") {
    const Screen screen("qt");
    const Rect label = screen.mark_at({40, 259}).box;
    Image image = blank(200, 50);
    image.setTo(screen.image.at<cv::Vec4b>(label.tl() - Point(2, 2)));
    const Rect place({30, 18}, label.size());
    screen.image(label).copyTo(image(place));
    const Rect ring = grown(place, GENERATE(1, 2, 4), GENERATE(1, 3));
    for (int y = ring.y; y < ring.br().y; ++y) {
        for (int x = ring.x + (ring.x + y) % 2; x < ring.br().x; x += 2) {
            if (!grown(ring, -1, -1).contains({x, y})) image.at<cv::Vec4b>(y, x) = black;
        }
    }
    const Layout layout = segment(image);
    REQUIRE(layout.marks.size() == 1);
    CHECK(layout.marks[0].box == place);
}

TEST_CASE("Noise, black areas and tiny images give few marks") {
    Image image = blank(640, 480);
    noise(300, 200).copyTo(image(Rect(20, 20, 300, 200)));
    image(Rect(300, 250, 340, 230)).setTo(black);
    CHECK(segment(image).marks.empty());
    CHECK(segment(noise(640, 480)).marks.empty());
    CHECK(segment(blank(1, 1)).marks.empty());
    CHECK(segment(Image()).marks.empty());
}

TEST_CASE("Whatever part of a window is shown, all that is found lies within it") {
    const Screen screen(GENERATE("gtk", "tk", "chromium"));
    std::mt19937 random(1);
    const auto anywhere = [&] {
        return cv::Vec2i(int(random() % screen.image.cols), int(random() % screen.image.rows));
    };
    for (int i = 0; i < 300; ++i) {
        const Point corner = anywhere();
        const Image part = screen.image(Rect(corner, Point(anywhere()))).clone();
        const Layout layout = segment(part);
        REQUIRE(std::ranges::all_of(layout.marks, [&](const Mark& mark) {
            return encloses(bounds(part), mark.box) && ink_of(part, mark.box).coverage.size() == mark.box.size();
        }));
    }
}

TEST_CASE("Ink is the same in other colours, and not with one other digit") {
    const Screen tk("tk");
    const Ink first = tk.ink_at({220, 394});
    CHECK(same_ink(tk.ink_at({40, 394}), tk.ink_at({40, 414})));
    CHECK_FALSE(same_signal(tk.ink_at({40, 394}), tk.ink_at({40, 414})));
    CHECK_FALSE(same_ink(first, tk.ink_at({220, 434})));
    CHECK_FALSE(same_ink(first, Ink()));
}

TEST_CASE("An icon is the same shape at another scale, and not the same as its neighbour") {
    const Screen small("gtk-dark-chinese");
    const Screen large("gtk-2x-chinese");
    for (int x = 25; x < 400; x += 48) {
        for (int other = 25; other < 400; other += 48) {
            CHECK(same_shape(small.ink_at({x, 206}), large.ink_at({2 * other, 412})) == (x == other));
        }
    }
}

TEST_CASE("Only a password's echo is masked") {
    const Screen screen("gtk");
    const Rect echo = screen.mark_at({260, 24}).box;
    for (const Mark& mark : screen.layout.marks) CHECK(is_masked(ink_of(screen.image, mark.box)) == (mark.box == echo));
}

TEST_CASE("A pattern is confirmed whole, and its wildcards stand for whole words only where it says so") {
    const Ink ink = Screen("gtk").ink_at({250, 126});
    for (const char* right : {"Paid: *", "* thanks", "Paid: * thanks", "* 1.10, *", "*", "Paid: 1.10, thanks*"}) {
        INFO(right);
        CHECK(says(ink, right));
    }
    for (const char* wrong :
         {"Paid:", "Paid: 110, thanks", "Paid: 1.10. thanks", "* hanks", "Pai *", "* 1.18, *", "thanks *", ""}) {
        INFO(wrong);
        CHECK_FALSE(says(ink, wrong));
    }
}

TEST_CASE("Text is read, and icons are not") {
    const Screen screen("gtk");
    CHECK(reader().read(screen.ink_at({350, 126})) == "Invoice 13");
    CHECK(reader().read(Screen("gtk-dark-chinese").ink_at({50, 59})) == "包含草稿");
    for (int x = 25; x < 400; x += 48) CHECK_FALSE(reader().read(screen.ink_at({x, 206})));
    CHECK_FALSE(reader().read(Ink()));
}

TEST_CASE("A missing model is named by its package") {
    const Ink ink = Screen("gtk").ink_at({350, 126});
    const testing::Scratch empty;
    testing::set_variable("TESSDATA_PREFIX", empty.path().string());
    std::string message;
    try {
        Reader().guess(ink, "发票");
    } catch (const MachineError& error) {
        message = error.what();
    }
    testing::set_variable("TESSDATA_PREFIX", "");
    CHECK(message.find("tesseract-ocr-chi-sim") != std::string::npos);
}

TEST_CASE("Differences are boxed, joined when near, and hidden by masks") {
    const Image before = blank(200, 100);
    Image after = before.clone();
    for (const Rect& spot : {Rect(10, 40, 3, 3), Rect(16, 41, 2, 5), Rect(150, 80, 1, 1)}) after(spot).setTo(black);
    CHECK(equal_pixels(before, before.clone()));
    CHECK_FALSE(equal_pixels(before, after));
    CHECK(differences(before, after) == std::vector<Rect>{{10, 40, 8, 6}, {150, 80, 1, 1}});
    CHECK(differences(before, after, {{-5, 30, 50, 30}}) == std::vector<Rect>{{150, 80, 1, 1}});

    const Image picture = draw_difference(blank(210, 100), after, {{150, 80, 1, 1}});
    const cv::Vec4b red(0, 0, 255, 255);
    CHECK(picture.at<cv::Vec4b>(40, 10) == red);
    CHECK(picture.at<cv::Vec4b>(0, 205) == red);
    CHECK(picture.at<cv::Vec4b>(80, 150) != red);
}

TEST_CASE("A patch is found wherever its very pixels are") {
    Image image = blank(100, 60);
    const Image patch = noise(9, 7);
    for (const Point at : {Point(0, 0), Point(40, 20), Point(91, 53)}) patch.copyTo(image(Rect(at, patch.size())));
    image.at<cv::Vec4b>(23, 44)[0] ^= 1;
    CHECK(find_exact(image, patch) == std::vector<Rect>{{0, 0, 9, 7}, {91, 53, 9, 7}});
    CHECK(find_exact(patch, image).empty());
}

TEST_CASE("A sign is not the digit that a font of dingbats draws that way, nor is a dot any other sign") {
    const auto drawn = [](const std::string& text) {
        Image image = blank(60, 40);
        testing::draw_label(image, {20, 0, 40, 40}, text, "Noto Sans 15px");
        return ink_of(image, segment(image).marks.at(0).box);
    };
    CHECK(says(drawn("×"), "×"));
    CHECK_FALSE(says(drawn("×"), "5"));
    CHECK(says(drawn("."), "."));
    for (const char* other : {"\\*", "-", "o"}) CHECK_FALSE(says(drawn("."), other));
}

TEST_CASE("A bold caption with a plain value is one text") {
    Image image = blank(200, 40);
    testing::draw_label(image, {10, 0, 100, 40}, "Total:", "DejaVu Sans Bold 15px");
    testing::draw_label(image, {segment(image).marks.at(0).box.br().x + 6, 0, 100, 40}, "4200", "DejaVu Sans 15px");
    const Ink ink = ink_of(image, segment(image).marks.at(0).box);
    CHECK(reader().read(ink) == "Total: 4200");
    CHECK(says(ink, "Total: 4200"));
    CHECK_FALSE(says(ink, "Total: 4280"));
}

}  // namespace stillclick
