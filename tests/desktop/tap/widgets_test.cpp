#include <csignal>
#include <set>

#include "platform/atspi/atspi.hpp"
#include "platform/atspi/fit.hpp"
#include "platform/session.hpp"
#include "support/catch.hpp"
#include "support/fixture.hpp"
#include "support/hand.hpp"

using namespace stillclick;
using namespace stillclick::testing;

namespace {

Instant soon() { return std::chrono::steady_clock::now() + patience; }

/// A fixture on a desk of its own, with its windows as the product sees them.
class Shown {
public:
    Shown(const std::string& name, const std::string& options = "", const Variables& extra = {})
        : fixture(name, options),
          app(fixture.start(desk, extra)),
          session_(open_session(
              {.attach = Pattern::literal(name == "order_desk" ? "Orders" : "Profile"), .display = desk.display()})),
          desktop_(session_->start({})) {}

    /// Waits until the topmost window of that kind has a widget of that name, and gives all its widgets.
    std::vector<Widget> widgets(const std::string& awaited, WindowKind kind = WindowKind::main) {
        std::vector<Widget> found;
        wait_until("there is a widget " + awaited, [&] {
            const Scene scene = desktop_.screen.look();
            const auto top =
                std::ranges::find_if(scene.windows, [&](const Window& one) { return one.ours && one.kind == kind; });
            if (top != scene.windows.end()) found = trees->in(window = *top, soon());
            return std::ranges::count(found, awaited, &Widget::name) > 0;
        });
        return found;
    }

    Widget widget(Role role, const std::string& name, WindowKind kind = WindowKind::main) {
        std::vector<Widget> all = widgets(name, kind);
        std::erase_if(all, [&](const Widget& one) { return one.role != role || one.name != name; });
        REQUIRE(all.size() == 1);
        return all.front();
    }

    /// GTK 4 gives the box inside a widget's padding, so it is the middles that must agree.
    void check_place(const Widget& one, const std::string& name) const {
        const Rect box = one.box + window.box.tl();
        const Rect real = fixture.place(name);
        CAPTURE(name, box, real);
        CHECK(cv::norm(centre(box) - centre(real)) <= 3);
        CHECK(encloses(grown(real, 2, 2), box));
    }

    Desk desk;
    Hand hand{desk, 50ms};
    Fixture fixture;
    Child& app;
    std::unique_ptr<Widgets> trees = open_atspi(desk.bus_address());
    Window window;

private:
    std::unique_ptr<Session> session_;
    Desktop desktop_;
};

std::multiset<std::string> names_of(const std::vector<Widget>& widgets) {
    std::multiset<std::string> names;
    for (const Widget& widget : widgets) {
        if (widget.container == Container::none) names.insert(widget.name);
    }
    return names;
}

}  // namespace

TEST_CASE("a form has the same widgets, in their places, in each toolkit and at each scale") {
    const auto [name, options, qt_scale] =
        GENERATE(table<std::string, std::string, std::string>({{"form_gtk3", "", ""},
                                                               {"form_gtk3", "--scale 2", ""},
                                                               {"form_gtk4", "", ""},
                                                               {"form_gtk4", "--scale 2", ""},
                                                               {"form_qt", "", ""},
                                                               {"form_qt", "", "1.5"},
                                                               {"form_qt", "", "1.1"}}));
    CAPTURE(name, options, qt_scale);
    Shown form(name, options, {{"QT_SCALE_FACTOR", qt_scale}});
    form.hand.click(form.fixture.place("Name"));
    form.hand.type("Ada\tsecret");
    form.hand.click(form.fixture.place("Remember me"));
    form.fixture.wait_for("remember on");

    CHECK(names_of(form.widgets("Save")) == std::multiset<std::string>{"File", "Signed in as account-A", "Name", "Name",
                                                                       "Password", "Password", "Remember me", "Save",
                                                                       "Ready"});
    form.check_place(form.widget(Role::button, "Save"), "Save");
    form.check_place(form.widget(Role::text, "Name"), "Name");
    CHECK(form.widget(Role::text, "Name").value == "Ada");
    CHECK(form.widget(Role::text, "Password").password);
    CHECK(form.widget(Role::text, "Password").value.empty());
    CHECK(form.widget(Role::checkbox, "Remember me").checked);

    form.hand.click(form.fixture.place("File"));
    const auto entries = form.widgets("Quit", WindowKind::popup);
    CHECK(names_of(entries) == std::multiset<std::string>{"Reset", "Quit"});
    form.check_place(entries.back(), "Quit");
    CHECK(!names_of(form.widgets("Save")).contains("Quit"));
}

TEST_CASE("widgets can be filled and invoked") {
    Shown form(GENERATE("form_gtk3", "form_gtk4", "form_qt"));
    CHECK(form.trees->set_text(form.widget(Role::text, "Name"), "王芳", soon()));
    CHECK(form.trees->invoke(form.widget(Role::button, "Save"), soon()));
    form.fixture.wait_for("save name=王芳 password= as account-A");
    CHECK(!form.trees->invoke(form.widget(Role::label, "Signed in as account-A"), soon()));
    CHECK(!form.trees->invoke({.handle = "no handle"}, soon()));
}

TEST_CASE("a submenu and a dialog each have their own widgets") {
    Shown orders("order_desk", "--disabled Save");
    CHECK(!orders.widget(Role::button, "Save").enabled);
    CHECK(orders.widget(Role::button, "Save As").enabled);
    orders.hand.click(orders.fixture.place("File"));
    orders.hand.move(centre(orders.fixture.place("Send as")));
    CHECK(names_of(orders.widgets("Letter", WindowKind::popup)) == std::multiset<std::string>{"Letter", "Parcel"});
    orders.hand.click(orders.fixture.place("Letter"));
    orders.hand.click(orders.fixture.place("Export"));
    CHECK(names_of(orders.widgets("Confirm", WindowKind::dialog)) ==
          std::multiset<std::string>{"Export 4 orders?", "Cancel", "Confirm"});
}

TEST_CASE("of a long list, only the rows in sight are given") {
    Shown orders("order_desk", "--more-orders " + std::string(GENERATE("60", "800")));
    CHECK(names_of(orders.widgets("Order 101")).count("Ship") == 6);
    orders.hand.scroll(centre(orders.fixture.place("list")), 30);
    const Rect list = orders.fixture.place("list");
    const auto agrees_with_the_app = [&] {
        const auto names = names_of(orders.widgets("Save"));
        for (int number = 200; number < 260; ++number) {
            const bool in_sight = overlaps(list, orders.fixture.place("Ship " + std::to_string(number)));
            if (names.contains("Order " + std::to_string(number)) != in_sight) return false;
        }
        return !names.contains("Order 101");
    };
    CHECK(eventually(agrees_with_the_app));
}

TEST_CASE("a stopped app gives nothing by the deadline, and holds up no other") {
    Shown stopped("form_gtk3");
    Shown elsewhere("form_qt", "--account account-B");
    const Widget save = stopped.widget(Role::button, "Save");
    stopped.app.signal(SIGSTOP);
    CHECK(stopped.trees->in(stopped.window, std::chrono::steady_clock::now() + 200ms).empty());
    CHECK(!stopped.trees->invoke(save, std::chrono::steady_clock::now() + 200ms));
    CHECK(names_of(elsewhere.widgets("Save")).contains("Signed in as account-B"));
    stopped.app.signal(SIGCONT);
    CHECK(names_of(stopped.widgets("Save")).contains("Signed in as account-A"));
    // A call that ran out of time before it could act does not act later.
    CHECK(stopped.fixture.events().empty());
}

TEST_CASE("there are no widgets without a tree or a bus") {
    Shown form("form_tk");
    const Window window{.process = form.app.pid(), .title = "Profile", .box = form.fixture.place("window")};
    CHECK(form.trees->in(window, soon()).empty());
    CHECK(open_atspi("")->in(window, soon()).empty());
    CHECK(open_atspi("unix:path=" + (form.desk.folder() / "no-bus").string())->in(window, soon()).empty());
}

TEST_CASE("scale and offset are solved for a window that the screen's edge cuts short") {
    const Window window{.box = {1000, 200, 280, 400}, .outer = {999, 180, 281, 425}};
    const atspi::Fit fit = atspi::fit({500, 100, 300, 200}, true, window);
    CHECK(fit.apply({510, 120, 30, 10}) == Rect(20, 40, 60, 20));
}
