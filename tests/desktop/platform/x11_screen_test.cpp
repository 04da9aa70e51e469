#include <xcb/shape.h>

#include <csignal>
#include <random>

#include "base/errors.hpp"
#include "platform/copier.hpp"
#include "platform/x11/link.hpp"
#include "platform/x11/text_property.hpp"
#include "rig.hpp"
#include "support/catch.hpp"

using namespace stillclick;
using namespace stillclick::testing;

namespace {

const cv::Vec4b black(0, 0, 0, 255);

/// Another program on the display.
struct Stranger : x11::Link {
    explicit Stranger(Rig& rig) : Link({rig.desk().display()}) {}

    xcb_window_t show(const Rect& box, uint16_t kind = XCB_WINDOW_CLASS_INPUT_OUTPUT) {
        const xcb_window_t window = xcb_generate_id(get());
        const uint32_t unmanaged = 1;
        xcb_create_window(get(), 0, window, root(), box.x, box.y, box.width, box.height, 0, kind, XCB_COPY_FROM_PARENT,
                          XCB_CW_OVERRIDE_REDIRECT, &unmanaged);
        set_property(window, XCB_ATOM_WM_NAME, x11::Property::text(XCB_ATOM_STRING, "Private letter"));
        set_property(window, XCB_ATOM_WM_CLASS, x11::Property::text(XCB_ATOM_STRING, {"letter\0Mail\0", 12}));
        xcb_map_window(get(), window);
        fill(window, 0xff0000);
        return window;
    }

    void fill(xcb_window_t window, uint32_t colour) {
        xcb_change_window_attributes(get(), window, XCB_CW_BACK_PIXEL, &colour);
        xcb_clear_area(get(), 0, window, 0, 0, 0, 0);
        sync();
    }
};

cv::Vec4b pixel_at(const Scene& scene, Point on_screen) {
    return first_window(scene)->pixels.at<cv::Vec4b>(on_screen - first_window(scene)->box.tl());
}

}  // namespace

TEST_CASE("another program's window shows neither its pixels nor its title, and its drawing wakes nobody") {
    Rig rig(GENERATE(Place::desktop, Place::bare_display));
    const Fixture pad("pad");
    const Window window = rig.open(pad);
    Screen& screen = rig.desktop().screen;
    const Point spot = centre(pad.place("canvas"));
    const cv::Vec4b white = cv::Vec4b::all(255);
    rig.until("the canvas", [&](const Scene& scene) { return pixel_at(scene, spot) == white; });

    Stranger stranger(rig);
    const Rect box = grown({spot, spot}, 20, 20);
    const xcb_window_t cover = stranger.show(box);
    const Scene covered = screen.look();
    CHECK(covered.windows.front().outer == box);
    CHECK(covered.windows.front().title == "Mail");
    CHECK(covered.windows.front().pixels.empty());
    CHECK(pixel_at(covered, spot) == black);

    // The app is stopped, so it can neither cause a change nor paint over what the stranger leaves behind.
    kill(window.process, SIGSTOP);
    while (screen.wait_for_change(in(100ms))) screen.look();
    stranger.fill(cover, 0x00ff00);
    stranger.set_property(cover, XCB_ATOM_WM_NAME, x11::Property::text(XCB_ATOM_STRING, "Another letter"));
    stranger.sync();
    CHECK_FALSE(screen.wait_for_change(in(50ms)));
    CHECK(rig.desktop().windows->caught_up(window.id, in(50ms)) == Answer::no);
    xcb_destroy_window(stranger.get(), cover);
    stranger.sync();
    CHECK(pixel_at(screen.look(), spot) != cv::Vec4b(0, 255, 0, 255));
    kill(window.process, SIGCONT);
    rig.until("the canvas again", [&](const Scene& scene) { return pixel_at(scene, spot) == white; });
}

TEST_CASE("an invisible window covers while it takes input, and helper windows do not count") {
    Rig rig(Place::bare_display);
    const Fixture pad("pad");
    const Window window = rig.open(pad);
    Stranger stranger(rig);
    stranger.show({centre(window.box), Size(1, 1)});
    stranger.show({-100, -100, 10, 10});
    const xcb_window_t glass = stranger.show(window.box, XCB_WINDOW_CLASS_INPUT_ONLY);
    const Scene scene =
        rig.until("the paint", [&](const Scene& now) { return pixel_at(now, window.box.tl()) != black; });
    REQUIRE(scene.windows.size() == 2);
    CHECK(scene.windows.front().id == glass);

    xcb_shape_rectangles(stranger.get(), XCB_SHAPE_SO_SET, XCB_SHAPE_SK_INPUT, 0, glass, 0, 0, 0, nullptr);
    stranger.sync();
    CHECK(rig.desktop().screen.look().windows.size() == 1);
}

TEST_CASE("a frozen look has the last move, title and shadow") {
    Rig rig(Place::bare_display);
    const Fixture pad("pad");
    const Window window = rig.open(pad);
    Stranger stranger(rig);
    const std::array<uint32_t, 2> corner{static_cast<uint32_t>(-50), 20};
    xcb_configure_window(stranger.get(), window.id, XCB_CONFIG_WINDOW_X | XCB_CONFIG_WINDOW_Y, corner.data());
    const std::array<uint32_t, 4> shadow{5, 6, 7, 8};
    stranger.set_property(window.id, stranger.atom("_GTK_FRAME_EXTENTS"),
                          x11::Property::list(XCB_ATOM_CARDINAL, shadow));
    xcb_delete_property(stranger.get(), window.id, stranger.atom("_NET_WM_NAME"));
    stranger.set_property(window.id, XCB_ATOM_WM_NAME, x11::Property::text(XCB_ATOM_STRING, "Caf\xe9"));
    stranger.sync();
    Window seen;
    rig.desktop().screen.frozen([&] { seen = *first_window(rig.desktop().screen.look()); });
    CHECK(seen.title == "Café");
    CHECK(seen.box == Rect(0, 27, window.box.width - 56, window.box.height - 15));
    CHECK(seen.pixels.size() == seen.box.size());

    const auto compound =
        x11::Property::text(stranger.atom("COMPOUND_TEXT"), "\xe9 \x1b$(AVPND\x1b(B \x1b-L\xb6 \x1b%G😀\x1b%@!");
    CHECK(x11::text_of(stranger, compound) == "é 中文 Ж 😀!");
}

TEST_CASE("the focus is where keys would go") {
    Rig rig(Place::bare_display);
    const Fixture pad("pad");
    const Window window = rig.open(pad);
    Stranger stranger(rig);
    const auto focus_comes_to = [&](WindowId id) {
        rig.until("the focus", [&](const Scene& scene) { return scene.focus == id; });
    };
    const xcb_window_t locker = stranger.show({900, 0, 50, 50});
    stranger.reply(xcb_grab_keyboard_reply, xcb_grab_keyboard(stranger.get(), 0, locker, 0, 1, 1));
    CHECK(rig.desktop().screen.look().focus == locker);

    xcb_ungrab_keyboard(stranger.get(), XCB_CURRENT_TIME);
    xcb_set_input_focus(stranger.get(), XCB_INPUT_FOCUS_NONE, XCB_INPUT_FOCUS_POINTER_ROOT, XCB_CURRENT_TIME);
    stranger.sync();
    rig.desktop().input.move({1, 1});
    focus_comes_to(0);
    rig.desktop().input.move(centre(window.box));
    focus_comes_to(window.id);
}

TEST_CASE("an app on the second monitor is seen and clicked") {
    Rig rig(Place::desktop);
    rig.desk().call({"xrandr", "--setmonitor", "left", "640/170x900/240+0+0", "screen"});
    rig.desk().call({"xrandr", "--setmonitor", "right", "640/170x900/240+640+0", "none"});
    const Fixture app("confirm_export", "--position 800 200");
    const Window window = rig.open(app);
    CHECK(window.box.x >= 640);
    rig.click(window.box.tl() + Point(140, 60));
    app.wait_for("export as account-A");
}

TEST_CASE("a running app is found by its title, brought forward and left running") {
    Rig rig(Place::desktop);
    const Fixture form("form_tk");
    const Fixture pad("pad");
    Child& running = form.start(rig.desk());
    pad.start(rig.desk());
    const Window window = rig.open({}, {.attach = Pattern::parse("Prof*")});
    CHECK(window.title == "Profile");
    rig.until("the app on top", [](const Scene& scene) { return scene.windows.front().ours; });
    CHECK(first_window(rig.desktop().screen.look(), false)->title != "Pad");
    rig.type("hi");
    form.wait_for("name hi");
    rig.close();
    CHECK_FALSE(running.status());
    CHECK_THROWS_AS(rig.launch({}, {.attach = Pattern::parse("*")}), UsageError);
}

TEST_CASE("a copy that is used again has caught up, and one that is held stays as it was") {
    std::mt19937 random(11);
    const auto below = [&](int end) { return static_cast<int>(random() % end); };
    Copier copier;
    Image picture(40, 90, CV_8UC4, cv::Scalar::all(255));
    const Image truth = picture.clone();
    std::vector<std::pair<Image, Image>> held;
    for (int round = 0; round < 500; ++round) {
        picture = copier.copy_of(picture);
        const Rect area = Rect(below(90), below(40), 1 + below(9), 1 + below(9)) & bounds(picture);
        for (const Image& each : {picture, truth}) each(area) = cv::Scalar::all(round % 255);
        copier.changed(area);
        REQUIRE(equal_pixels(picture, truth));
        held.emplace_back(picture, truth.clone());
        REQUIRE(std::ranges::all_of(held, [](const auto& one) { return equal_pixels(one.first, one.second); }));
        std::erase_if(held, [&](const auto&) { return below(6) == 0; });
    }
}

TEST_CASE("the boxes of a difference cover it, and touch it on every side") {
    std::mt19937 random(7);
    const auto below = [&](int end) { return static_cast<int>(random() % end); };
    for (int round = 0; round < 200; ++round) {
        const Image before(40, 90, CV_8UC4, cv::Scalar::all(255));
        Image after = before.clone();
        for (int count = below(6); count > 0; --count) {
            after(Rect(below(90), below(40), 1 + below(9), 1 + below(9)) & bounds(after)) =
                cv::Scalar(255, 254, 255, 255);
        }
        Image patched = before.clone();
        for (const Rect& box : changed_boxes(before, after)) {
            const Point last = box.br() - Point(1, 1);
            for (const Rect& side : {Rect(box.x, box.y, box.width, 1), Rect(box.x, last.y, box.width, 1),
                                     Rect(box.x, box.y, 1, box.height), Rect(last.x, box.y, 1, box.height)}) {
                REQUIRE_FALSE(equal_pixels(before(side), after(side)));
            }
            after(box).copyTo(patched(box));
        }
        REQUIRE(equal_pixels(patched, after));
    }
}
