#include "player/flow/updater.hpp"

#include "perception/locator/effects.hpp"

namespace stillclick {
namespace {

/// Whether the one check may take the other's place: text for text, and a window for a window.
bool is_as_strong(const Check& fresh, const Check& old) {
    if (fresh.index() != old.index()) return false;
    const auto* shows = std::get_if<Shows>(&old);
    if (shows == nullptr) return true;
    const Target& target = shows->target;
    const bool is_text = std::holds_alternative<Pattern>(*std::get<Shows>(fresh).target.label);
    return target == Target{.label = target.label} && (is_text || std::holds_alternative<Picture>(*target.label));
}

}  // namespace

Updater::Updater(Stage& stage, const PlayOptions& options, std::vector<std::string> secrets)
    : stage_(stage), options_(options), namer_{stage.reader, 0, {}, std::move(secrets)} {
    if (const auto home = options.variables.find("HOME"); home != options.variables.end()) namer_.home = home->second;
}

void Updater::keep(const std::string& screenshot, const Precondition& precondition) {
    if (!precondition.label) return;
    Name name{*precondition.label, {}, look_at(precondition.view, precondition.box)};
    if (const auto* pattern = std::get_if<Pattern>(&*precondition.label)) {
        const auto is_secret = [&](const std::string& each) { return std::ranges::count(options_.secrets, each) > 0; };
        const Pattern bound = pattern->bound(options_.variables);
        if (std::ranges::any_of(pattern->variables(), is_secret)) return;
        // What a wildcard stood for is proven by the sample's pixels, and need not be written down.
        for (const std::string& piece : bound.pieces())
            name.text += (&piece == bound.pieces().data() ? "" : "*") + piece;
    }
    pictures_.add_notes(screenshot, {{pictures_.add_pictures(name)}});
}

void Updater::refresh(size_t index, const Plan& plan, const Permit& permit, const std::vector<Precondition>& outcome) {
    const Window& window = *permit.window;
    Amendment amendment{.step = index, .screenshot = pictures_.add_screenshot(permit.seen->view(window))};
    amendment.in_popup = !is_titled(window);
    amendment.action = plan.step.action;
    if (permit.match) amendment.region = permit.match->box;
    if (Target* target = target_of(*amendment.action); target != nullptr && target->at && permit.point) {
        const Point point = *permit.point - window.box.tl();
        *amendment.region |= Rect(point, Size(1, 1));
        target->at = point - amendment.region->tl();
    }
    if (auto* drag = std::get_if<Drag>(&*amendment.action)) {
        for (Point& corner : drag->through) corner *= permit.scale;
        if (!plan.drop) drag->to = *permit.drop - *permit.point;
        if (plan.drop && plan.drop->target.at) std::get<Target>(drag->to).at = *permit.drop - permit.drop_box.tl();
    }

    pictures_.add_notes(*amendment.screenshot, {.pointer = permit.seen->scene.pointer - window.box.tl()});
    if (const Target* target = target_of(*amendment.action);
        target != nullptr && permit.match && permit.match->widget && permit.point && !target->nth) {
        const NotedTarget noted{describe(*target), *amendment.region, *permit.point - window.box.tl(),
                                permit.match->box, permit.match->label};
        pictures_.add_notes(*amendment.screenshot, {.targets = {noted}});
    }
    for (const Precondition& precondition : permit.preconditions) keep(*amendment.screenshot, precondition);
    for (const Precondition& precondition : outcome) keep(*amendment.screenshot, precondition);
    amendments_.push_back(std::move(amendment));
}

bool Updater::accept_effect(size_t index, const Plan& plan, const std::vector<const Probe*>& unmet,
                            const Permit& permit, const Observation& after) {
    namer_.now = std::time(nullptr);
    const EffectHints hints{
        .tree =
            [&](const Observation& seen, const Window& window) {
                // The app can only be asked about the present.
                return &seen == &after ? stage_.shared_tree(after, window)
                                       : std::make_shared<const ElementTree>(seen.views.at(window.id));
            },
        .counts = [&](const Window& window,
                      const Rect& mark) { return stage_.observer.last_change(window.id, mark) + 200ms < after.at; }};
    std::vector<Effect> effects = effects_between(*permit.seen, after, namer_, hints);
    std::vector<Check> checks = plan.step.then;
    std::erase_if(effects, [&](const Effect& effect) { return std::ranges::count(checks, effect.check) > 0; });
    std::vector<Name> names;
    std::vector<const LooksLike*> baselines;
    for (const Probe* probe : unmet) {
        if (const auto* looks = std::get_if<LooksLike>(probe->check)) {
            baselines.push_back(looks);
            continue;
        }
        const auto successor = std::ranges::find_if(
            effects, [&](const Effect& effect) { return is_as_strong(effect.check, *probe->check); });
        if (successor == effects.end()) return false;
        checks.at(probe - plan.outcome.data()) = successor->check;
        if (successor->name) names.push_back(*successor->name);
        effects.erase(successor);
    }
    const std::vector<const Window*> windows = after.app_windows();
    const auto top = std::ranges::find_if(windows, [](const Window* each) { return is_titled(*each); });
    if (!baselines.empty() && top == windows.end()) return false;
    for (const LooksLike* looks : baselines) accept_baseline(*looks, after.view(**top));

    refresh(index, plan, permit, {});
    Amendment& amendment = amendments_.back();
    amendment.then = std::move(checks);
    for (const Name& name : names) pictures_.add_notes(*amendment.screenshot, {{pictures_.add_pictures(name)}});
    return true;
}

void Updater::accept_baseline(const LooksLike& check, const View& view) {
    baselines_[check.baseline.file] = encode_png(view.pixels());
}

void Updater::hand_over(Playback& playback) {
    playback.amendments = std::move(amendments_);
    playback.files = pictures_.take_files();
    playback.files.merge(baselines_);
}

}  // namespace stillclick
