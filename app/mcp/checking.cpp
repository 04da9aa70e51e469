#include "app/mcp/take.hpp"
#include "evidence/store/once_keys.hpp"
#include "schema/walk.hpp"

namespace stillclick {

/// The text need not be there yet, so this step is played first and written down afterwards.
void Take::expect(const Check& check, Duration timeout, Deeds& deeds) {
    observe();
    check_account();
    const StepResult result = play({.action = Expect{{check}}, .timeout = timeout});
    logbook().release({});
    if (result.status == Status::interrupted) throw Stopped();
    refresh(!result.failure);
    const Revision& revision = lookout_.revision();
    if (result.failure) throw Refusal(result.failure->reason, describe(*logbook().steps().back().failure));

    const auto* shows = std::get_if<Shows>(&check);
    const auto shown = std::ranges::find_if(revision.elements, [&](const ListedElement& element) {
        return shows != nullptr && !element.label.empty() &&
               std::get<Pattern>(*shows->target.label).matches(element.text);
    });
    const bool is_shown = shown != revision.elements.end();
    const Episode episode = episode_of(Pressed{}, {});
    builder_.note_check(episode, check, is_shown ? revision.redacted->window(shown->window) : nullptr,
                        is_shown ? shown->label : Rect());
    timeline_ = episode.timeline;
    deeds.steps.push_back(result.description);
}

void Take::expect(int64_t revision, int64_t element, Deeds& deeds) {
    check_revision(revision);
    check_account();
    const Place place = locate(element, 0);
    const Episode episode = episode_of(Clicked{place.point}, place);
    if (!builder_.propose_check(episode))
        throw Refusal(Reason::target_missing, "it has no text, icon or tick to check");
    carry_out(episode, place, deeds);
}

RunResult Take::replay(const Source& source, int64_t& run) {
    Library& library = engagement_.library;
    const auto ledger = open_ledger(library.store_file(), source.given);
    const auto& values = source.script.vars;
    PlayOptions options{.variables = {values.begin(), values.end()}, .ledger = ledger.get()};
    const auto bind = [&](const std::string& name) {
        if (name == "HOME" || name == "account" || values.contains(name)) return;
        adopt_secret(name);
        options.variables[name] = engagement_.secrets.at(name);
        options.secrets.push_back(name);
    };
    Script played = source.script;
    played.app.clear();
    played.folder.reset();
    walk(played, {.variable = bind});
    options.variables["HOME"] = recording_.home;
    options.veto = [&](const Step&, const Permit&) {
        if (engagement_.actions >= engagement_.options.most_actions) throw Stopped();
        // The script's own word on the account is not enough, since the agent may have written it.
        if (engagement_.options.account && !observe().account && !may_go_without_account()) {
            throw StepFailed({Reason::account_mismatch, Guard::account, *recording_.account, "it is not shown"});
        }
        ++engagement_.actions;
        lookout_.note_input();
    };

    touched_ = true;
    const Version version =
        source.stored ? *source.stored : library.store().add_version(source.path, source.text, source.files);
    Logbook logbook(library, version, lookout_.redactor());
    RunResult result =
        stillclick::play(played, MemoryPictures(source.files), lookout_.stage(), logbook, options).result;
    started_ = true;
    result.name = source.script.name;
    result.version = version.number;
    result.steps = logbook.steps();
    result.app_output = lookout_.stage().desktop.app.output();
    result.message = lookout_.redactor().reading(result.message);
    run = logbook.end(result);
    return result;
}

}  // namespace stillclick
