#include "recorder/proof.hpp"

#include "perception/guards/checks.hpp"
#include "perception/guards/target_in_view.hpp"

namespace stillclick {
namespace {

class RecordedSensors : public Sensors {
public:
    RecordedSensors(const Episode& episode, Reader& reader) : episode_(episode), reader_(reader) {}

    Reader& text_reader() override { return reader_; }
    const ElementTree& tree(const Observation& seen, const Window& window) override {
        return *episode_.sight(seen, window.id).tree;
    }

private:
    const Episode& episode_;
    Reader& reader_;
};

/// The region guard's verdict, short of what waiting or moving the pointer would mend.
bool would_pass(const Description& description, const Query& query, const SharedObservation& frame, WindowId id,
                Sensors& sensors) {
    const Window& window = *frame->window(id);
    const auto found = reachable(query, frame->view(window), *sensors.recognizers({frame, Effort::meaning}, window),
                                 frame->scene.pointer - window.box.tl());
    return found && touches(description.region, found->aim.point) &&
           frame->covers(window, grown(found->match.label, found->match.label.height / 2, 0)).empty();
}

}  // namespace

Description proven_target(const Episode& episode, const Pointing& pointing, const Namer& namer) {
    RecordedSensors sensors(episode, namer.reader);
    const WindowId window = pointing.window->id;
    const Sight sight = episode.sight(*pointing.frame, window);
    const auto passes_in = [&](const Description& description, const SharedObservation& frame) {
        Query query = description.query(sight.view, sight.live);
        if (!query.recorded) return false;
        query.recorded->pointer = episode.timeline.pointer_at(pointing.frame->at) - pointing.window->box.tl();
        return would_pass(description, query, frame, window, sensors);
    };
    Description named = describe_subject(sight, pointing.subject, pointing.point, namer);
    // A replay takes the pointer off a target that it cannot find under it, but not in a menu, which may then close.
    const bool stays_hovered =
        !is_titled(*pointing.window) && pointing.on_screen.contains(episode.timeline.frames().front()->scene.pointer);
    if (passes_in(named, pointing.frame) && (!stays_hovered || passes_in(named, episode.timeline.before(pointing.at))))
        return named;
    return describe_subject(sight, surface_at(*sight.view, pointing.point), pointing.point, namer);
}

bool is_proven(const Effect& effect, const Episode& episode, const SharedObservation& before,
               const SharedObservation& after, Reader& reader) {
    RecordedSensors sensors(episode, reader);
    const Probe probe{&effect.check, {.target = {.label = effect.name->label}, .label = effect.name->wanted()}};
    const auto holds_in = [&](const SharedObservation& frame) {
        const Effort effort = std::holds_alternative<Absent>(effect.check) ? Effort::meaning : Effort::shapes;
        return evaluate(probe, {frame->app_windows(), {before.get()}}, sensors, {frame, effort}).holds;
    };
    return holds_in(after) && !holds_in(before);
}

bool has_come_about(const Probe& probe, const Episode& episode, const SharedObservation& before,
                    const SharedObservation& after, Reader& reader) {
    RecordedSensors sensors(episode, reader);
    const auto holds_in = [&](const SharedObservation& frame) {
        return evaluate(probe, {frame->app_windows()}, sensors, {frame, Effort::meaning}).holds;
    };
    return holds_in(after) && !holds_in(before);
}

bool shows_the_focus(const Sight& sight, const Rect& field) {
    return std::ranges::any_of(sight.tree->elements(),
                               [&](const Element& each) {
                                   return each.focused && each.role == Role::text && field.contains(centre(each.box));
                               }) ||
           overlaps_any(sight.view->layout().carets, field);
}

}  // namespace stillclick
