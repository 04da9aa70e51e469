#include <opencv2/imgproc.hpp>

#include "perception/elements/parts.hpp"
#include "perception/guards/checks.hpp"
#include "perception/guards/field.hpp"
#include "perception/locator/account.hpp"
#include "perception/locator/resemblance.hpp"
#include "support/catch.hpp"
#include "support/drawing.hpp"

namespace stillclick::testing {
namespace {

Image blank() { return {160, 400, CV_8UC4, cv::Scalar(240, 240, 240, 255)}; }

class PixelSensors : public Sensors {
public:
    Reader& text_reader() override { return reader_; }
    const ElementTree& tree(const Observation& seen, const Window& window) override {
        if (!tree_) tree_.emplace(seen.views.at(window.id));
        return *tree_;
    }

private:
    Reader reader_;
    std::optional<ElementTree> tree_;
};

}  // namespace

TEST_CASE("A name is the account only where the words around it say so") {
    for (const char* text :
         {"Signed in as ann", "User: ann", "Ready | Logged in as ann (admin)", "Welcome, ann!", "用户：ann"})
        CHECK(is_account_in(text, "ann", false));
    for (const char* text : {"Last edited by ann", "User: ann lee", "Last user: ann", "User: ann.lee", "Orders - ann"})
        CHECK_FALSE(is_account_in(text, "ann", false));
    for (const char* title : {"Orders - ann", "ann | Orders", "Orders (ann)"}) CHECK(is_account_in(title, "ann", true));
    for (const char* title : {"Chat with ann", "ann.txt - Editor", "Orders - ann lee", "Orders - mary-ann"})
        CHECK_FALSE(is_account_in(title, "ann", true));
}

TEST_CASE("A field holds a text with a mask's punctuation or its own unit, and with nothing else") {
    CHECK(holds_text("(555) 010-2030", "5550102030", ""));
    CHECK(holds_text("12 px", "12", "5 px"));
    CHECK(holds_text("", "", "old"));
    CHECK_FALSE(holds_text("12 px", "12", ""));
    CHECK_FALSE(holds_text("7", "75", "5"));
    CHECK_FALSE(holds_text("15", "1.5", ""));
    CHECK_FALSE(holds_text("Annabel", "Ann", ""));
    CHECK_FALSE(holds_text("99912", "12", "999"));
}

TEST_CASE("Text that is wrapped or cut off resembles the whole, and other text does not") {
    Image image = blank();
    draw_label(image, {10, 10, 200, 18}, "The parcel could", "DejaVu Sans 14px");
    draw_label(image, {10, 28, 200, 18}, "not be sent", "DejaVu Sans 14px");
    draw_label(image, {10, 80, 200, 18}, "Delivery note 20...", "DejaVu Sans 14px");
    draw_label(image, {10, 130, 200, 18}, "Invoice 14", "DejaVu Sans 14px");
    const ElementTree tree(std::make_shared<const View>(image));
    Reader reader;
    const Recognizers recognizers{reader, [&]() -> auto& { return tree; }};
    const auto may_show = [&](const char* text) {
        return !places_resembling(Pattern::parse(text), recognizers).empty();
    };
    CHECK(may_show("The parcel could not be sent"));
    CHECK(may_show("*could not*"));
    CHECK(may_show("Delivery note 2041"));
    CHECK_FALSE(may_show("Invoice 13"));
    CHECK_FALSE(may_show("The parcel was sent"));
}

TEST_CASE("A short first word is not left out as an icon") {
    for (const char* font : {"DejaVu Sans 20px", "Liberation Sans Bold 21px", "Cantarell 22px"}) {
        Image image = blank();
        draw_label(image, {10, 10, 300, 30}, "In progress", font);
        const View view(image);
        Reader reader;
        const Rect mark = view.layout().marks.at(0).box;
        CHECK(text_ink(mark, view, reader).coverage.size() == mark.size());
    }
}

TEST_CASE("A line of code is proven although its number has another colour") {
    Image image = blank();
    draw_label(image, {10, 10, 300, 20}, "RETRY_LIMIT = 30", "DejaVu Sans Mono 14px");
    const Rect line = View(image).layout().marks.at(0).box;
    Image number = image(grown({line.br().x - 18, line.y, 18, line.height}, 2, 2));
    // Black becomes green, and the background stays.
    cv::multiply(number, cv::Scalar(0.6, 0.45, 1, 1), number);
    cv::add(number, cv::Scalar(96, 132, 0, 0), number);
    Reader reader;
    const Ink ink = View(image).ink(line);
    CHECK(reader.confirms(ink, Pattern::literal("RETRY_LIMIT = 30")));
    CHECK_FALSE(reader.confirms(ink, Pattern::literal("RETRY_LIMIT = 80")));
}

TEST_CASE("The caption of a large icon is a mark of its own") {
    Image image = blank();
    cv::circle(image, {60, 50}, 29, cv::Scalar(60, 60, 60, 255), 5);
    draw_text(image, {10, 86, 100, 16}, "notes.txt", "DejaVu Sans 12px", true);
    CHECK(View(image).layout().marks.size() == 2);
}

TEST_CASE("A window whose frame was never made out does not count as closed while its title shows") {
    const auto is_closed = [](const std::string& shown, bool was_seen) {
        Image image = blank();
        draw_label(image, {10, 10, 300, 20}, shown, "DejaVu Sans 14px");
        auto seen = std::make_shared<Observation>();
        Window& screen = seen->scene.windows.emplace_back(Window{.id = 1, .kind = WindowKind::screen});
        screen.box = screen.outer = bounds(image);
        screen.ours = screen.inferred = true;
        seen->views[1] = std::make_shared<const View>(screen.pixels = image);
        PixelSensors sensors;
        if (was_seen) sensors.inferred_titles.insert("Preferences");
        const Check check = WindowClosed{Pattern::literal("Preferences")};
        return evaluate({.check = &check, .title = Pattern::literal("Preferences")}, {}, sensors,
                        {seen, Effort::meaning})
            .holds;
    };
    CHECK_FALSE(is_closed("Preferences", false));
    CHECK(is_closed("Documents", false));
    CHECK(is_closed("Preferences", true));
}

}  // namespace stillclick::testing
