#include "player/flow/plan.hpp"

#include "base/overloaded.hpp"
#include "perception/locator/find.hpp"
#include "schema/files.hpp"

namespace stillclick {
namespace {

/// Takes the marks of a picture that an author cut out. The margin lets one at its edge be seen whole.
void look_into(Wanted& wanted, const View& picture) {
    constexpr int margin = 8;
    wanted.picture = picture.pixels();
    Image padded;
    cv::copyMakeBorder(picture.pixels(), padded, margin, margin, margin, margin, cv::BORDER_REPLICATE);
    const View view(padded);
    for (const Rect& mark : view.marks_in(grown(view.whole(), -margin + 1, -margin + 1))) {
        wanted.companions.push_back({view.ink(mark), mark - Point(margin, margin)});
    }
    const auto widest =
        std::ranges::max_element(wanted.companions, {}, [](const Look& look) { return look.box.width; });
    if (widest == wanted.companions.end()) return;
    wanted.looks.push_back(*widest);
    wanted.companions.erase(widest);
}

std::optional<std::string> broken_value(const Action& action, const Variables& variables) {
    const Template* text = std::visit(
        Overloaded{[](const Type& type) { return &type.text; }, [](const Paste& paste) { return &paste.text; },
                   [](const Fill& fill) { return &fill.text; }, [](const auto&) -> const Template* { return nullptr; }},
        action);
    for (const std::string& name : text != nullptr ? text->variables() : std::vector<std::string>{}) {
        const auto value = variables.find(name);
        if (value != variables.end() && value->second.find_first_of("\r\n\t") != std::string::npos) return name;
    }
    return {};
}

void take_note(Recorded& recorded, const NotedTarget& noted) {
    const Rect whole = recorded.view->whole();
    if (touches(recorded.region, noted.point)) recorded.point = noted.point;
    recorded.match = {.box = noted.box & whole, .label = noted.label & whole};
    recorded.twins = noted.twins;
    recorded.belongs = noted.belongs;
}

}  // namespace

bool needs_reading(Step step) {
    const auto* expect = std::get_if<Expect>(&step.action);
    const auto is_text = [](const Check& check) { return std::holds_alternative<Shows>(check); };
    return step.screenshot.empty() && (target_of(step.action) != nullptr ||
                                       std::ranges::any_of(expect != nullptr ? expect->checks : step.then, is_text));
}

Wanted Planner::wanted(const Label& label, const Notes& notes) const {
    Wanted made;
    const auto* picture = std::get_if<Picture>(&label);
    if (picture == nullptr) made.text = std::get<Pattern>(label).bound(variables_);
    for (const Sample& sample : notes.samples) {
        if (made.text ? !sample.image.empty() || !made.text->matches(sample.text) : sample.image != picture->file)
            continue;
        const SharedView view = cache_.view(screenshot_file(sample.picture));
        if (!sample.box.empty() && encloses(view->whole(), sample.box)) made.looks.push_back(look_at(view, sample.box));
    }
    if (picture != nullptr && made.looks.empty()) look_into(made, *cache_.view(picture->file));
    return made;
}

Query Planner::query(const Target& target, const Notes& notes) const {
    Query made{.target = target};
    if (target.label) made.label = wanted(*target.label, notes);
    for (const Label& anchor : target.near) made.near.push_back(wanted(anchor, notes));
    if (target.under) made.under = wanted(*target.under, notes);
    for (const Target& container : target.within) made.within.push_back(query(container, notes));
    return made;
}

Query Planner::recorded_query(const Target& target, const std::optional<Rect>& region, const Plan& plan) const {
    Query made = query(target, plan.notes);
    if (!plan.screenshot || !region) return made;
    // The same text elsewhere, such as a key's digit in a calculator's display, is not how the target looked.
    const auto is_elsewhere = [&](const Look& look) {
        return look.view != plan.screenshot || !region->contains(centre(look.box));
    };
    if (made.label && !std::ranges::all_of(made.label->looks, is_elsewhere)) {
        std::erase_if(made.label->looks, is_elsewhere);
    }
    Recorded recorded{plan.screenshot, *region, plan.notes.live, plan.notes.pointer};
    for (const NotedTarget& noted : plan.notes.targets) {
        if (noted.region == recorded.region && noted.target == describe(target)) take_note(recorded, noted);
    }
    attach_recording(made, std::move(recorded));
    return made;
}

Query Planner::placed_by_sample(const Target& target, const Notes& notes) const {
    Query made = query(target, notes);
    for (const Look& look : made.label ? made.label->looks : std::vector<Look>{}) {
        if (look.view && attach_recording(made, {look.view, match_around(*look.view, look.box).box})) break;
    }
    return made;
}

std::vector<Probe> Planner::probes(const std::vector<Check>& checks, const Notes& notes) const {
    std::vector<Probe> made;
    for (const Check& check : checks) {
        Probe& probe = made.emplace_back(Probe{&check});
        std::visit(Overloaded{[&](const Shows& shows) { probe.query = query(shows.target, notes); },
                              [&](const Absent& absent) { probe.query = query(absent.target, notes); },
                              [&](const LooksLike& like) { probe.baseline = cache_.view(like.baseline.file); },
                              [&](const WindowOpen& open) { probe.title = open.title.bound(variables_); },
                              [&](const WindowClosed& closed) { probe.title = closed.title.bound(variables_); },
                              [&](const auto& other) { probe.fact = Fact(other, variables_); }},
                   check);
    }
    return made;
}

Plan Planner::plan(const Step& step) const {
    Plan made{.step = step, .notes = cache_.notes(step.screenshot)};
    if (step.window) made.window = step.window->bound(variables_);
    if (const auto* close = std::get_if<Close>(&step.action)) made.window = close->title.bound(variables_);
    if (!step.screenshot.empty()) made.screenshot = cache_.view(screenshot_file(step.screenshot));
    Action action = step.action;
    if (Target* target = target_of(action)) {
        if (std::holds_alternative<Fill>(action) && !target->role) target->role = Role::text;
        made.target = recorded_query(*target, step.region, made);
    }
    if (const auto* drag = std::get_if<Drag>(&step.action);
        drag != nullptr && std::holds_alternative<Target>(drag->to)) {
        const auto& to = std::get<Target>(drag->to);
        const auto noted = std::ranges::find(made.notes.targets, describe(to), &NotedTarget::target);
        made.drop = noted != made.notes.targets.end() ? recorded_query(to, noted->region, made)
                                                      : placed_by_sample(to, made.notes);
    }
    made.broken_value = broken_value(step.action, variables_);
    made.context = probes(step.context, made.notes);
    const auto* expect = std::get_if<Expect>(&step.action);
    made.outcome = probes(expect != nullptr ? expect->checks : step.then, made.notes);
    made.is_keys = std::holds_alternative<Type>(step.action) || std::holds_alternative<Paste>(step.action) ||
                   std::holds_alternative<Press>(step.action);

    // A ticked box is the step's own target, which its sample and anchors pick out as they did before the click.
    for (Probe& probe : made.outcome) {
        if (!probe.query.target.checked || !made.target) continue;
        Target clicked = made.target->target;
        clicked.checked = probe.query.target.checked;
        clicked.role = probe.query.target.role;
        clicked.at = probe.query.target.at;
        if (clicked != probe.query.target) continue;
        probe.query.recorded = made.target->recorded;
    }
    return made;
}

}  // namespace stillclick
