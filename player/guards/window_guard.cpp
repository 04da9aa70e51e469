#include "player/guards/window_guard.hpp"

namespace stillclick {

void WindowGuard::learn(const Plan& plan) {
    if (plan.window) titles_.try_emplace(plan.window->source(), *plan.window);
    for (const auto* probes : {&plan.context, &plan.outcome}) {
        for (const Probe& probe : *probes) {
            if (std::holds_alternative<WindowOpen>(*probe.check))
                titles_.try_emplace(probe.title.source(), probe.title);
        }
    }
}

bool WindowGuard::is_expected(const Window& window) const {
    return std::ranges::any_of(titles_, [&](const auto& title) { return title.second.matches(window.title); });
}

std::vector<const Window*> WindowGuard::candidates(const Plan& plan, const Observation& seen) {
    auto windows = seen.app_windows();
    std::erase_if(windows, [&](const Window* window) {
        // Where windows are inferred, a menu is part of the picture of its window, and is known by its recorded
        // entries.
        const bool may_hold_menu = window->inferred && plan.screenshot;
        const bool wrong_kind = is_titled(*window) ? plan.step.in_popup && !plan.is_keys && !may_hold_menu
                                                   : plan.is_keys || (plan.screenshot && !plan.step.in_popup);
        return wrong_kind || (plan.window && !plan.window->matches(seen.home_of(*window).title));
    });
    return windows;
}

const Window* WindowGuard::blocker(const Plan& plan, const Observation& seen, const Window& window) const {
    const Window& home = seen.home_of(window);
    if (const Window* modal = seen.modal_over(home)) return modal;
    for (const Window* other : seen.app_windows()) {
        if (other == &home) break;
        if (!is_titled(*other) || other->id == home.owner) continue;

        // A script that names no windows cannot tell a second main window from a stray one, and another
        // process's main window holds nothing up.
        const bool is_suspect =
            other->kind == WindowKind::dialog || (plan.window && !other->inferred && other->process == home.process);
        if (is_suspect && !is_expected(*other)) return other;
    }
    return nullptr;
}

}  // namespace stillclick
