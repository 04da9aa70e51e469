#include "base/log.hpp"
#include "recorder/step_builder.hpp"

namespace stillclick {

void StepBuilder::add_check(const Episode& episode, Point point) {
    const Instant at = episode.gesture->began;
    auto pointing = pointing_at(episode, point, at, at);
    if (!pointing) return log::warning("no check is added, as the pointer is not over the app");
    const Sight sight = episode.sight(*pointing->frame, pointing->window->id);
    Subject& subject = pointing->subject;
    if (subject.role == Role::text) {
        // Of a field it is the text that is worth checking.
        const auto marks = sight.view->marks_in(subject.match.box);
        const auto widest = std::ranges::max_element(marks, {}, &Rect::width);
        subject = {widest == marks.end() ? Match{} : match_around(*sight.view, *widest)};
    }
    if (subject.match.label.empty() && !subject.match.toggle) {
        return log::warning("no check is added, as there is no text, icon or check box under the pointer");
    }
    subject.point_matters = false;
    Description description = describe_subject(sight, subject, pointing->point, namer_);
    description.target.at.reset();
    if (subject.match.toggle) description.target.checked = subject.match.toggle->on;
    keep(begin_step(episode, Expect{{Shows{description.target}}}, pointing->frame, *pointing->window,
                    {pointing->frame, at, pointing->on_screen}),
         description);
}

}  // namespace stillclick
