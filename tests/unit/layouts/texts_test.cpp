#include "perception/guards/field.hpp"
#include "perception/locator/account.hpp"
#include "perception/locator/resemblance.hpp"
#include "support/catch.hpp"
#include "support/drawing.hpp"

namespace stillclick::testing {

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
    Image image(160, 400, CV_8UC4, cv::Scalar(240, 240, 240, 255));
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

}  // namespace stillclick::testing
