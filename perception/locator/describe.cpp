#include "perception/locator/describe.hpp"

#include "perception/locator/find.hpp"

namespace stillclick {
namespace {

constexpr size_t most_anchors = 3;
constexpr size_t most_anchors_tried = 8;

/// Builds one description, testing each addition against the view.
class Describer {
public:
    Describer(const Sight& sight, const Subject& subject, Point point, const Namer& namer)
        : sight_(sight), view_(*sight.view), thing_(subject.thing), namer_(namer) {
        region_ = thing_.box | Rect(point, Size(1, 1));
        target_.role = subject.role;
        if (subject.point_matters) target_.at = point - region_.tl();
        if (thing_.toggle) target_.checked = thing_.toggle->on;
        if (!thing_.label.empty()) {
            label_ = namer.name(sight.view, thing_.label, sight.widgets);
            target_.label = label_->label;
        }
    }

    std::optional<Description> describe(bool anchored) {
        if (needs_caption() || anchored) add_caption(anchored);
        if (!is_unique(anchors_)) add_role();
        if (!is_unique(anchors_)) add_row();
        if (!is_unique(anchors_)) add_headings();
        if (!is_unique(anchors_) && !add_count()) return {};

        return described(anchors_);
    }

private:
    Description described(const std::vector<Name>& anchors) const {
        Description made{target_, region_, anchors};
        for (const Name& anchor : anchors) made.target.near.push_back(anchor.label);
        if (label_) made.names.insert(made.names.begin(), *label_);
        return made;
    }

    bool is_unique(const std::vector<Name>& anchors) const {
        Query tried = described(anchors).query();
        return attach_recording(tried, {.view = sight_.view, .region = region_});
    }

    std::vector<Thing> fitting() const {
        Query tried = described(anchors_).query();
        tried.recorded = {.view = sight_.view, .region = region_};
        return find(tried, view_, nullptr).things;
    }

    /// The marks that could be anchors and pass the test, nearest first. Buttons come and go, and are the last resort.
    std::vector<Rect> neighbours(const auto& test) const {
        std::vector<Rect> marks = view_.marks_in(view_.whole());
        std::erase_if(marks, [&](const Rect& mark) {
            const bool inside = label_ ? mark == thing_.label : overlaps(mark, thing_.box);
            const auto moves = [&](const Rect& area) { return !caret_sized(area) && overlaps(area, mark); };
            return inside || mark.height < 5 || std::ranges::any_of(sight_.live, moves) || !test(mark);
        });
        std::ranges::sort(marks, {}, [&](const Rect& mark) { return cv::norm(gap(mark, thing_.box)); });
        marks.resize(std::min(marks.size(), most_anchors_tried));
        std::ranges::stable_partition(marks, [&](const Rect& mark) { return !thing_around(view_, mark).framed; });
        return marks;
    }

    std::vector<Name> named(const std::vector<Rect>& marks) const {
        std::vector<Name> names;
        for (const Rect& mark : marks) {
            Name name = namer_.name(sight_.view, mark, sight_.widgets);
            if (!name.fleeting) names.push_back(std::move(name));
        }
        return names;
    }

    /// The list, card or form that the thing stands in.
    Rect container() const {
        Rect own = thing_.box;
        if (const auto field = own_field()) own = *field;
        const auto panel = view_.panel_around(grown(own, 4, 0));
        return panel ? panel->box : view_.whole();
    }

    /// The field or drop-down box that the thing is, or whose text it is.
    std::optional<Rect> own_field() const {
        if (thing_.framed || thing_.toggle || target_.role == Role::area) return {};
        if (!label_) return thing_.box;
        for (const Rect& field : fields_in(view_)) {
            const bool holds_little = field.height < 4 * thing_.label.height && view_.marks_in(field).size() <= 3;
            if (encloses(field, thing_.label) && holds_little) return field;
        }
        return {};
    }

    bool needs_caption() const {
        return (own_field() && 3 * thing_.box.area() < view_.whole().area()) || (thing_.toggle && !label_);
    }

    /// Another field could take this one's place and text, so a field is bound to its caption even without a twin.
    void add_caption(bool anywhere) {
        const Rect field = own_field().value_or(thing_.box);
        const Rect within = container();
        const auto is_plain = [&](const Rect& mark) {
            const auto panel = view_.panel_around(mark);
            return panel ? encloses(panel->box, field) && encloses(within, mark) : within == view_.whole();
        };
        const auto is_left = [&](const Rect& m) { return is_plain(m) && in_row(m, field) && m.x < field.x; };
        const auto is_above = [&](const Rect& m) {
            return is_plain(m) && m.y < field.y && gap(m, field).x == 0 && gap(m, field).y <= 2 * m.height;
        };
        std::vector<Rect> marks = neighbours(is_left);
        if (marks.empty() && (!label_ || anywhere)) marks = neighbours(is_above);
        if (marks.empty() && anywhere) marks = neighbours([](const Rect& mark) { return wordy(mark); });
        if (const auto words = std::ranges::find_if(marks, wordy); words != marks.end()) marks = {*words};
        for (const Name& name : named(marks)) {
            if (!is_unique({name})) continue;
            anchors_ = {name};
            return;
        }
    }

    void add_role() {
        if (target_.role || !thing_.framed) return;
        const size_t twins = fitting().size();
        target_.role = Role::button;
        if (fitting().size() == twins) target_.role.reset();
    }

    /// Any one cell of a row may be a number that another row takes over, so a few that tell it apart are kept.
    void add_row() {
        const Rect within = container();
        const auto row = named(neighbours([&](const Rect& m) { return in_row(m, thing_.box) && encloses(within, m); }));
        if (keep_telling(row, most_anchors)) return;
        std::vector<Name> together;
        for (const Name& name : row) {
            together.push_back(name);
            if (together.size() > most_anchors || !is_unique(together)) continue;
            anchors_ = together;
            return;
        }
    }

    /// For cards and groups: what stands above or below it, and nearer to it than to any twin on that side.
    void add_headings() {
        const int reach = 12 * view_.line_height();
        const auto is_above = [&](const Rect& m) { return m.br().y <= thing_.box.y && gap(m, thing_.box).y <= reach; };
        if (keep_telling(named(neighbours(is_above)), 2)) return;
        keep_telling(named(neighbours([&](const Rect& m) { return cv::norm(gap(m, thing_.box)) <= reach; })), 1);
    }

    /// Keeps the best of those names that each tell the thing from its twins: words before serial numbers, pictures
    /// and buttons.
    bool keep_telling(std::vector<Name> names, size_t most) {
        std::erase_if(names, [&](const Name& name) { return !is_unique({name}); });
        if (names.empty()) return false;
        const auto rank = [&](const Name& name) {
            if (thing_around(view_, name.look.box).framed) return 3;
            if (!name.is_text()) return wordy(name.look.box) ? 1 : 2;
            return name.text.size() <= 3 && name.text.find_first_not_of("0123456789.#") == std::string::npos ? 2 : 0;
        };
        std::ranges::stable_sort(names, {}, rank);
        std::erase_if(names, [&, best = rank(names.front())](const Name& name) { return rank(name) > best; });
        if (names.size() > most) names.erase(names.begin() + static_cast<ptrdiff_t>(most), names.end());
        anchors_ = std::move(names);
        return true;
    }

    bool add_count() {
        target_.nth = 1;
        Query tried = described(anchors_).query();
        tried.recorded = {.view = sight_.view, .region = region_};
        const auto twins = static_cast<int>(find(tried, view_, nullptr).twins);
        for (; *target_.nth <= twins; ++*target_.nth) {
            if (is_unique(anchors_)) return true;
        }
        return false;
    }

    const Sight& sight_;
    const View& view_;
    const Thing& thing_;
    const Namer& namer_;
    Rect region_;
    Target target_;
    std::optional<Name> label_;
    std::vector<Name> anchors_;
};

}  // namespace

Query Description::query() const {
    Query made{.target = target};
    auto name = names.begin();
    if (target.label) made.label = name++->wanted();
    for (; name != names.end(); ++name) made.near.push_back(name->wanted());
    return made;
}

Description describe_subject(const Sight& sight, const Subject& subject, Point point, const Namer& namer,
                             bool anchored) {
    if (auto found = Describer(sight, subject, point, namer).describe(anchored)) return *found;
    if (auto found = Describer(sight, surface_at(*sight.view, point), point, namer).describe(false)) return *found;
    return {{.role = Role::area, .at = point}, sight.view->whole()};
}

}  // namespace stillclick
