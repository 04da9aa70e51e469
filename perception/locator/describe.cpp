#include "perception/locator/describe.hpp"

#include "base/text.hpp"
#include "perception/locator/belonging.hpp"
#include "perception/locator/find.hpp"
#include "perception/locator/headings.hpp"
#include "perception/locator/own_texts.hpp"

namespace stillclick {
namespace {

constexpr size_t most_anchors = 3;
constexpr size_t most_anchors_tried = 8;

bool starts_with_letter(const std::string& text) { return !text.empty() && is_letter(to_utf32(text).front()); }

/// Builds one description, testing each addition against the view.
class Describer {
public:
    Describer(const Sight& sight, const Subject& subject, Point point, const Namer& namer)
        : sight_(sight),
          view_(*sight.view),
          match_(subject.match),
          element_(subject.element),
          namer_(namer),
          point_(point) {
        region_ = match_.box | Rect(point, Size(1, 1));
        // All along a menu's entry is one, but for its very edge.
        const bool is_entry = element_ && element_->role == Role::menu && element_->spelled &&
                              match_.box.width + 8 >= view_.whole().width;
        if (is_entry) point_.x = centre(match_.label).x;
        target_.role = subject.role;
        if (subject.point_matters) target_.at = point - region_.tl();
        if (match_.toggle) target_.checked = match_.toggle->on;
        if (!match_.label.empty()) label_ = namer.name(sight.view, match_.label, *sight.tree);
        // What shows nothing, or something that cannot be written down, still has its name.
        const bool has_name = element_ && !element_->name.empty() && !subject.role;
        if (has_name && (!label_ || !label_->is_text()))
            label_ = namer.name(element_->name, label_ ? label_->look : Look{});
        if (label_) target_.label = label_->label;
        // A large picture may be of several things.
        const int line = view_.line_height();
        if (label_ && !label_->is_text() && std::max(match_.label.width, match_.label.height) > 3 * line)
            target_.at = point - region_.tl();
    }

    std::optional<Description> describe(bool anchored) {
        if (label_ && label_->fleeting) return {};
        if (needs_caption() || anchored) add_caption(anchored);
        if (element_) add_column();
        if (anchors_.empty() && element_) add_identifier();
        if (anchors_.empty() && has_restyled_twin()) prefer_own_caption();
        if (anchors_.empty()) add_lone_record();
        if (target_.role == Role::area && !is_unique(anchors_)) add_title();
        if (!is_unique(anchors_)) add_role();
        if (!is_unique(anchors_) && element_) add_own_name();
        if (!is_unique(anchors_)) add_row();
        if (!is_unique(anchors_)) add_headings();
        const auto is_in_its_row = [&](const Name& name) {
            return !name.look.view || in_row(name.look.box, match_.box);
        };
        if (!anchors_.empty() &&
            ((!label_ && std::ranges::none_of(anchors_, is_in_its_row)) || !belongs_with(anchors_)))
            prefer_own_caption();
        if (!is_unique(anchors_)) prefer_own_caption();
        if (!is_unique(anchors_)) add_count();
        if (target_.role != Role::area && !anchors_.empty() && !belongs_with(anchors_)) add_text_below();
        auto made = proven(anchors_);
        if (made && !anchors_.empty()) made->noted.belongs = belongs_with(anchors_);
        return made;
    }

private:
    Description described(const std::vector<Name>& anchors) const {
        Description made{target_, region_, anchors};
        for (const Name& anchor : anchors) made.target.near.push_back(anchor.label);
        if (label_) made.names.insert(made.names.begin(), *label_);
        if (heading_) made.names.push_back(*heading_);
        made.noted = {.region = region_, .point = point_};
        return made;
    }

    /// The description, with what must be noted for it, if the player's search finds the subject by it and no other.
    std::optional<Description> proven(const std::vector<Name>& anchors) const {
        Description made = described(anchors);
        Query tried = made.query();
        if (!element_)
            return attach_recording(tried, {.view = sight_.view, .region = region_}) ? std::optional(made)
                                                                                     : std::nullopt;
        const Finding finding = search(anchors);
        if (finding.matches.size() != 1 || !finding.doubtful.empty()) return {};
        const Match& found = finding.matches.front();
        if (!region_.contains(centre(found.label.empty() ? found.box : found.label))) return {};
        made.noted.box = found.box;
        made.noted.label = found.label;
        made.noted.twins = finding.twins;
        return made;
    }

    bool is_unique(const std::vector<Name>& anchors) const { return proven(anchors).has_value(); }

    /// Whether a script that was written by hand would find it by these.
    bool belongs_with(const std::vector<Name>& anchors) const {
        const Recognizers recognizers{namer_.reader, [&]() -> auto& { return *sight_.tree; }};
        const std::vector<Match> twins = search({}).matches;
        std::vector<const Match*> candidates;
        candidates.reserve(twins.size());
        for (const Match& twin : twins) candidates.push_back(&twin);
        return !target_.nth && std::ranges::all_of(anchors, [&](const Name& anchor) {
            if (!anchor.look.view) return true;
            const Belonging own = belonging_with(anchor.look.box, candidates, recognizers);
            return !own.sure.empty() && region_.contains(centre(own.sure[0]->box));
        });
    }

    Finding search(const std::vector<Name>& anchors) const {
        Query tried = described(anchors).query();
        tried.recorded = {.view = sight_.view, .region = region_};
        const Recognizers recognizers{namer_.reader, [&]() -> auto& { return *sight_.tree; }};
        return find_described(tried, view_, element_ ? &recognizers : nullptr);
    }

    /// The marks that could be anchors and pass the test, nearest first. Buttons come and go, and are the last resort.
    std::vector<Rect> neighbours(const auto& test) const {
        std::vector<Rect> marks = view_.marks_in(view_.whole());
        std::erase_if(marks, [&](const Rect& mark) {
            const bool inside = label_ ? mark == match_.label : overlaps(mark, match_.box);
            const auto moves = [&](const Rect& area) { return !caret_sized(area) && overlaps(area, mark); };
            return inside || mark.height < 5 || (mark.width < 3 && mark.height > 3 * view_.line_height() / 2) ||
                   std::ranges::any_of(sight_.live, moves) || !test(mark);
        });
        std::ranges::sort(marks, {}, [&](const Rect& mark) { return cv::norm(gap(mark, match_.box)); });
        marks.resize(std::min(marks.size(), most_anchors_tried));
        std::ranges::stable_partition(marks, [&](const Rect& mark) { return !match_around(view_, mark).framed; });
        return marks;
    }

    std::vector<Name> named(const std::vector<Rect>& marks) const {
        std::vector<Name> names;
        for (const Rect& mark : marks) {
            Name name = namer_.name(sight_.view, mark, *sight_.tree);
            // A twin says nothing of which is meant.
            if (!name.fleeting && name.label != target_.label) names.push_back(std::move(name));
        }
        return names;
    }

    /// The list, card or form that the thing stands in.
    Rect container() const {
        Rect own = match_.box;
        if (const auto field = own_field()) own = *field;
        const auto panel = view_.panel_around(grown(own, 4, 0));
        return panel ? panel->box : view_.whole();
    }

    /// The field or drop-down box that the thing is, or whose text it is.
    std::optional<Rect> own_field() const {
        if (match_.framed || match_.toggle || target_.role == Role::area) return {};
        if (element_ && label_) return element_->role == Role::combobox ? std::optional(match_.box) : std::nullopt;
        if (!label_) return match_.box;
        for (const Rect& field : fields_in(view_)) {
            const bool holds_little = field.height < 4 * match_.label.height && view_.marks_in(field).size() <= 3;
            if (encloses(field, match_.label) && holds_little) return field;
        }
        return {};
    }

    bool needs_caption() const {
        return (own_field() && 3 * match_.box.area() < view_.whole().area()) || (match_.toggle && !label_);
    }

    /// Another field could take this one's place and text, so a field is bound to its caption even without a twin.
    void add_caption(bool anywhere) {
        const Rect field = own_field().value_or(match_.box);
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
            if ((element_ && !name.is_text()) || !is_unique({name})) continue;
            anchors_ = {name};
            return;
        }
    }

    /// Where its caption may be the text above it or the one below, it is bound to both.
    void add_text_below() {
        const Rect above = anchors_[0].look.box;
        if (above.empty() || above.br().y > match_.box.y) return;
        const auto is_below = [&](const Rect& mark) {
            const Point apart = gap(mark, match_.box);
            return wordy(mark) && mark.y > match_.box.y && apart.x == 0 &&
                   apart.y <= gap(above, match_.box).y + mark.height;
        };
        const std::vector<Name> below = named(neighbours(is_below));
        if (below.empty() || std::ranges::count(anchors_, below[0].label, &Name::label) > 0) return;
        anchors_.push_back(below[0]);
        if (!is_unique(anchors_)) anchors_.pop_back();
    }

    void add_role() {
        if (target_.role || (!match_.framed && !element_)) return;
        const size_t twins = search(anchors_).matches.size();
        target_.role = element_ ? element_->role : Role::button;
        const size_t left = search(anchors_).matches.size();
        if (left == twins || left == 0) target_.role.reset();
    }

    /// A lane or a pane among others of its size goes by the first text in it.
    void add_title() {
        const Rect title = first_words(view_.marks_in(match_.box));
        if (wordy(title)) keep_telling(named({title}), 1);
    }

    /// A field's name need not be shown, as that of a search box is not once it holds a text.
    void add_own_name() {
        if (label_ || element_->name.empty()) return;
        const Name name = namer_.name(element_->name, {});
        if (!name.fleeting && is_unique({name})) anchors_ = {name};
    }

    /// What merely stands near it today may be the caption of the next card. Its own goes wherever it does.
    void prefer_own_caption() {
        if (target_.role == Role::area) return;
        const int reach = 12 * view_.line_height();
        const auto is_in_reach = [&](const Rect& mark) {
            return in_row(mark, match_.box) || cv::norm(gap(mark, match_.box)) <= reach;
        };
        std::vector<Name> names =
            named(neighbours([&](const Rect& mark) { return is_in_reach(mark) && !match_around(view_, mark).framed; }));
        std::ranges::stable_sort(names, {}, [&](const Name& name) {
            return std::tuple(!name.is_text(), view_.marks_like(name.look.ink).size() > 1,
                              !starts_with_letter(name.text));
        });
        const auto own = std::ranges::find_if(names, [&](const Name& name) {
            return (name.is_text() || wordy(name.look.box)) && is_unique({name}) && belongs_with({name});
        });
        if (own != names.end()) anchors_ = {*own};
    }

    /// Whether another button says the same in other glyphs, as each does but the one under the pointer.
    bool has_restyled_twin() const {
        if (element_ || !match_.framed || !label_ || !label_->is_text()) return false;
        return std::ranges::any_of(view_.layout().marks, [&](const Mark& mark) {
            return mark.box != match_.label && same_place({match_.label.tl(), mark.box.size()}, match_.label) &&
                   !same_ink(label_->look.ink, view_.ink(mark.box)) &&
                   namer_.reader.guess(view_.ink(mark.box), label_->text) == label_->text;
        });
    }

    /// A cell goes by its column too, unless it is in the first, which holds what its row is known by.
    void add_column() {
        const ElementTree& tree = *sight_.tree;
        const Element* heading = column_heading_of(match_.box, tree);
        if (heading == nullptr || element_->addressed || element_->header) return;
        const std::vector<const Element*> cells = tree.within(tree.around(match_.box, Container::list)->box);
        const auto is_before_it = [&](const Element* cell) {
            return cell->spelled && !cell->header && in_row(cell->box, match_.box) &&
                   centre(cell->box).x < heading->box.x;
        };
        if (element_->role != Role::item || std::ranges::none_of(cells, is_before_it)) return;
        heading_ = namer_.name(sight_.view, heading->label, tree);
        target_.under = heading_->label;
        if (heading_->is_text() && !heading_->fleeting && !search({}).matches.empty()) return;
        heading_.reset();
        target_.under.reset();
    }

    /// A button may be that of a row or a card which happens to be the only one. Those along the window's top and
    /// bottom are of a bar.
    void add_lone_record() {
        const bool is_button = element_ ? element_->role == Role::button : match_.framed;
        const Rect middle = grown(view_.whole(), 0, -2 * view_.line_height());
        if (!is_button || !label_ || !is_unique({}) || sight_.tree->around(match_.box, Container::bar) != nullptr)
            return;
        const auto is_off_its_row = [&](const Mark& mark) { return wordy(mark.box) && !in_row(mark.box, match_.box); };
        if (!encloses(middle, match_.box) && std::ranges::any_of(view_.layout().marks, is_off_its_row)) return;
        std::vector<Rect> texts = texts_of_row(match_, container(), *sight_.tree);
        if (texts.empty()) texts = texts_of_card(match_, *sight_.tree);
        std::erase_if(texts, [&](const Rect& text) { return overlaps_any(sight_.live, text); });
        for (const Name& name : named(texts)) {
            if (!name.is_text() || !is_unique({name}) || !belongs_with({name})) continue;
            anchors_ = {name};
            return;
        }
    }

    /// Binds what is in a row or on a card to the text that identifies that: a name before a price or a date. In a list
    /// it does so even without a twin, since another row may be all that is left next time.
    void add_identifier() {
        const ElementTree& tree = *sight_.tree;
        const Element* list = tree.around(match_.box, Container::list);
        if (element_->header || (element_->addressed && element_->value.empty())) return;
        std::vector<const Element*> texts;
        if (list != nullptr && element_->role != Role::menu) {
            texts = tree.within(list->box);
            std::erase_if(texts, [&](const Element* each) { return !in_row(each->box, match_.box) || each->header; });
        }
        const bool is_in_row = !texts.empty();
        if (!is_in_row && is_unique({})) return;
        const auto is_no_text = [](const Element* each) {
            return !each->spelled ||
                   (each->role != Role::label && each->role != Role::item && each->role != Role::link);
        };
        if (!is_in_row) {
            const auto [own, shared] = groups();
            texts = tree.within(own);
            // A toolkit need not tell of the rows that it lays out.
            if (std::ranges::all_of(texts, is_no_text))
                texts = tree.within(shared & Rect(0, match_.box.y - 4, view_.whole().width, match_.box.height + 8));
        }
        std::erase_if(texts, is_no_text);
        std::ranges::stable_sort(texts, {}, [](const Element* each) {
            return std::tuple(!starts_with_letter(each->text()), each->box.y / each->box.height, each->box.x);
        });
        texts.resize(std::min(texts.size(), most_anchors_tried));
        for (const Element* text : texts) {
            // It may itself be what identifies its row, or be one of many that stand side by side.
            if (overlaps(text->label, match_.label)) {
                if (is_unique({})) return;
                continue;
            }
            if (element_->role == Role::item && starts_with_letter(element_->text()) && is_unique({})) return;
            const Name name = namer_.name(sight_.view, text->label, tree);
            if (name.fleeting || !is_unique({name})) continue;
            anchors_ = {name};
            return;
        }
    }

    /// The largest container around the thing that holds none of its twins, and the one around that.
    std::pair<Rect, Rect> groups() const {
        const std::vector<Match> twins = search({}).matches;
        Rect own = match_.box;
        for (const Element* up = sight_.tree->parent_of(*element_); up != nullptr; up = sight_.tree->parent_of(*up)) {
            const auto is_in_it = [&](const Match& twin) { return up->box.contains(centre(twin.box)); };
            if (std::ranges::count_if(twins, is_in_it) > 1) return {own, up->box};
            own = up->box;
        }
        return {own, view_.whole()};
    }

    /// Any one cell of a row may be a number that another row takes over, so a few that tell it apart are kept.
    void add_row() {
        const Rect within = container();
        const auto row = named(neighbours([&](const Rect& m) { return in_row(m, match_.box) && encloses(within, m); }));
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
        const auto is_above = [&](const Rect& m) { return m.br().y <= match_.box.y && gap(m, match_.box).y <= reach; };
        if (keep_telling(named(neighbours(is_above)), 2)) return;
        keep_telling(named(neighbours([&](const Rect& m) { return cv::norm(gap(m, match_.box)) <= reach; })), 1);
    }

    /// Keeps the best of those names that each tell the thing from its twins: words before serial numbers, pictures
    /// and buttons.
    bool keep_telling(std::vector<Name> names, size_t most) {
        std::erase_if(names, [&](const Name& name) { return !is_unique({name}); });
        if (names.empty()) return false;
        const auto rank = [&](const Name& name) {
            if (match_around(view_, name.look.box).framed) return 3;
            if (!name.is_text()) return wordy(name.look.box) ? 1 : 2;
            return name.text.size() <= 3 && name.text.find_first_not_of("0123456789.#") == std::string::npos ? 2 : 0;
        };
        std::ranges::stable_sort(names, {}, rank);
        std::erase_if(names, [&, best = rank(names.front())](const Name& name) { return rank(name) > best; });
        if (names.size() > most) names.erase(names.begin() + static_cast<ptrdiff_t>(most), names.end());
        anchors_ = std::move(names);
        return true;
    }

    void add_count() {
        target_.nth = 1;
        const auto twins = static_cast<int>(search(anchors_).twins);
        while (*target_.nth < twins && !is_unique(anchors_)) ++*target_.nth;
    }

    const Sight& sight_;
    const View& view_;
    const Match& match_;
    const std::optional<Element>& element_;
    const Namer& namer_;
    Point point_;
    Rect region_;
    Target target_;
    std::optional<Name> label_;
    std::optional<Name> heading_;
    std::vector<Name> anchors_;
};

}  // namespace

Query Description::query() const {
    Query made{.target = target};
    auto name = names.begin();
    if (target.label) made.label = name++->wanted();
    while (made.near.size() < target.near.size()) made.near.push_back(name++->wanted());
    if (target.under) made.under = name->wanted();
    return made;
}

Query Description::query(const SharedView& view, const std::vector<Rect>& live) const {
    Query made = query();
    attach_recording(made, {.view = view,
                            .region = region,
                            .live = live,
                            .match = {noted.box, noted.label},
                            .twins = noted.twins,
                            .point = noted.point,
                            .belongs = noted.belongs});
    return made;
}

Description describe_subject(const Sight& sight, const Subject& subject, Point point, const Namer& namer,
                             bool anchored) {
    if (auto found = Describer(sight, subject, point, namer).describe(anchored)) return *found;
    if (subject.element) {
        const Subject in_pixels = subject_at(ElementTree(sight.view), point, false);
        if (auto found = Describer(sight, in_pixels, point, namer).describe(anchored)) return *found;
    }
    if (auto found = Describer(sight, surface_at(*sight.view, point), point, namer).describe(false)) return *found;
    return {
        {.role = Role::area, .at = point}, sight.view->whole(), {}, {.region = sight.view->whole(), .point = point}};
}

}  // namespace stillclick
