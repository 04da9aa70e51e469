#include "player/flow/updater.hpp"

#include "perception/locator/effects.hpp"

namespace stillclick {

Updater::Updater(Stage& stage, const PlayOptions& options, std::vector<std::string> secrets)
    : stage_(stage), options_(options), namer_{stage.reader, 0, {}, std::move(secrets)} {
    if (const auto home = options.variables.find("HOME"); home != options.variables.end()) namer_.home = home->second;
}

void Updater::keep(const std::string& screenshot, const Ground& ground) {
    if (!ground.label) return;
    Name name{*ground.label, {}, look_at(ground.view, ground.box)};
    if (const auto* pattern = std::get_if<Pattern>(&*ground.label)) {
        const auto is_secret = [&](const std::string& each) { return std::ranges::count(options_.secrets, each) > 0; };
        const Pattern bound = pattern->bound(options_.variables);
        if (std::ranges::any_of(pattern->variables(), is_secret)) return;
        // What a wildcard stood for is proven by the sample's pixels, and need not be written down.
        for (const std::string& piece : bound.pieces())
            name.text += (&piece == bound.pieces().data() ? "" : "*") + piece;
    }
    keepsakes_.add_notes(screenshot, {{keepsakes_.add_pictures(name)}});
}

void Updater::refresh(size_t index, const Plan& plan, const Permit& permit, const std::vector<Ground>& outcome) {
    const Window& window = *permit.window;
    Amendment amendment{.step = index, .screenshot = keepsakes_.add_screenshot(permit.seen->view(window))};
    amendment.in_popup = !is_titled(window);
    amendment.action = plan.step.action;
    if (permit.thing) amendment.region = permit.thing->box;
    if (Target* target = target_of(*amendment.action); target != nullptr && target->at && permit.point) {
        const Point point = *permit.point - window.box.tl();
        *amendment.region |= Rect(point, Size(1, 1));
        target->at = point - amendment.region->tl();
    }
    if (auto* drag = std::get_if<Drag>(&*amendment.action)) {
        if (!plan.drop) drag->to = *permit.drop - *permit.point;
        if (plan.drop && plan.drop->target.at) std::get<Target>(drag->to).at = *permit.drop - permit.drop_box.tl();
    }

    keepsakes_.add_notes(*amendment.screenshot, {.pointer = permit.seen->scene.pointer - window.box.tl()});
    for (const Ground& ground : permit.grounds) keep(*amendment.screenshot, ground);
    for (const Ground& ground : outcome) keep(*amendment.screenshot, ground);
    amendments_.push_back(std::move(amendment));
}

bool Updater::accept_effect(size_t index, const Plan& plan, const Permit& permit, const Observation& after) {
    namer_.now = std::time(nullptr);
    const EffectHints hints{
        .widgets = [&](const Window& window) { return stage_.widgets(after, window); },
        .counts = [&](const Window& window,
                      const Rect& mark) { return stage_.observer.last_change(window.id, mark) + 200ms < after.at; }};
    const std::vector<Effect> effects = effects_between(*permit.seen, after, namer_, hints);
    if (effects.empty()) return false;
    refresh(index, plan, permit, {});
    Amendment& amendment = amendments_.back();
    amendment.then.emplace();
    for (const Effect& effect : effects) {
        amendment.then->push_back(effect.check);
        if (effect.name) keepsakes_.add_notes(*amendment.screenshot, {{keepsakes_.add_pictures(*effect.name)}});
    }
    return true;
}

void Updater::accept_baseline(const LooksLike& check, const View& view) {
    baselines_[check.baseline.file] = encode_png(view.pixels());
}

void Updater::hand_over(Playback& playback) {
    playback.amendments = std::move(amendments_);
    playback.files = keepsakes_.take_files();
    playback.files.merge(baselines_);
}

}  // namespace stillclick
