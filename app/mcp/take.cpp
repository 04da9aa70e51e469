#include "app/mcp/take.hpp"

#include <fmt/core.h>

#include "app/mcp/rules.hpp"
#include "perception/redaction/script_redactor.hpp"
#include "schema/walk.hpp"

namespace stillclick {

Script Engagement::header(const std::filesystem::path& path) const {
    Script script = options.header;
    script.app = portable_command(options.app, path);
    if (options.folder) script.folder = portable_path(*options.folder, path);
    return script;
}

void Engagement::check_allowance() const {
    if (actions < options.most_actions) return;
    throw Refusal("action_limit",
                  fmt::format("the limit of {} actions is reached; a person can raise it with --max-actions",
                              options.most_actions));
}

Take::Take(Engagement& engagement, const std::optional<std::string>& account)
    : engagement_(engagement),
      header_(engagement.header(session_script)),
      launch_(header_, session_script, engagement.options.session),
      lookout_(launch_.start({}), engagement.abandoned, engagement.secrets, engagement.revisions),
      recording_{.account = account,
                 .home = launch_.session().home().string(),
                 .folder = std::filesystem::current_path().string(),
                 .on_progress =
                     [this](const Script&, const Files& files) {
                         for (const auto& [name, content] : files) files_[name] = content;
                     }},
      builder_(recording_, lookout_.stage().reader),
      player_(header_, *this, lookout_.stage(), journal_,
              {.timeout = engagement.options.timeout,
               .variables = {{"HOME", recording_.home}, {"account", account.value_or("")}},
               .veto = [this](const Step&, const Permit& permit) { veto(permit); }}) {
    for (const auto& [name, value] : engagement.secrets) adopt_secret(name);
}

std::optional<std::string> Take::read(const std::string& file) const {
    const auto found = files_.find(file);
    return found == files_.end() ? std::nullopt : std::optional(found->second);
}

void Take::adopt_secret(const std::string& name) {
    Variables& secrets = engagement_.secrets;
    if (!secrets.contains(name)) secrets[name] = secret_named(name, engagement_.options);
    builder_.add_secret(name, secrets.at(name));
    player_.add_secret(name, secrets.at(name));
}

Logbook& Take::logbook() {
    if (logbook_) return *logbook_;
    const std::string text = write_script(engagement_.header(session_script));
    const Version version = engagement_.library.store().add_version(session_script, text, {});
    return logbook_.emplace(engagement_.library, version, lookout_.redactor());
}

void Take::end_run(Status status, const std::string& message) {
    if (!logbook_) return;
    RunResult result{.status = status, .message = message, .app_output = lookout_.stage().desktop.app.output()};
    for (const StepResult& step : logbook_->steps()) result.took += step.took;
    logbook_->end(std::move(result));
    logbook_.reset();
}

void Take::await_window() {
    Stage& stage = lookout_.stage();
    try {
        if (!started_) player_.await_start();
    } catch (const StepFailed& failed) {
        throw Refusal(failed.failure.reason, describe(failed.failure) + "\n" + stage.desktop.app.output());
    }
    started_ = true;
    const Instant limit = stage.now() + engagement_.options.timeout;
    while (stage.observer.look()->app_windows().empty() && !stage.desktop.app.ended() &&
           stage.desktop.screen.wait_for_change(limit)) {
    }
}

/// An agent thinks for long, and meanwhile a banner may go or a message come. That is no effect of its last action,
/// unless it waits for it.
bool Take::refresh(bool is_awaited) {
    constexpr Duration effect_time = 3s;
    await_window();
    if (!lookout_.refresh()) return false;
    if (is_awaited || lookout_.watch().last_change() < last_input_ + effect_time) {
        timeline_.add(lookout_.revision().redacted);
        builder_.take(lookout_.episode(timeline_));
    }
    follow_account();
    return true;
}

const Revision& Take::observe() {
    refresh();
    return lookout_.revision();
}

void Take::idle() {
    lookout_.glance();
    if (!started_ && !lookout_.stage().observer.latest()->app_windows().empty()) refresh();
}

void Take::wait(Duration time, bool is_for_effect) {
    Stage& stage = lookout_.stage();
    const Instant limit = stage.now() + time;
    while (!refresh(is_for_effect) && !stage.desktop.app.ended() && stage.now() < limit)
        stage.desktop.screen.wait_for_change(limit);
}

/// The first place that shows the account binds. Another could be a list of accounts that outlasts a switch; only a
/// title may give way to a looser form of itself.
void Take::follow_account() {
    const auto shown = builder_.shown_account(episode_of(Pressed{}, {}));
    if (!shown) return;
    const auto is_title = [](const Account& account) { return std::holds_alternative<WindowOpen>(*account.place); };
    if (shown != header_.account && (!header_.account || (is_title(*shown) && is_title(*header_.account)))) {
        header_.account = shown;
        player_.forget_account();
    }
    if (shown == header_.account) lookout_.revision().account = recording_.account;
}

bool Take::may_go_without_account() {
    return !recording_.account ||
           (!header_.account && (engagement_.options.sign_in || asks_to_sign_in(lookout_.revision())));
}

Episode Take::episode_of(decltype(Gesture::what) what, const std::optional<Place>& place) {
    const Revision& revision = lookout_.revision();
    Timeline timeline;
    timeline.add(revision.redacted);
    Episode episode = lookout_.episode(std::move(timeline));
    const Instant just_after = revision.redacted->at + Duration(1);
    episode.gesture = {just_after, just_after, std::move(what)};
    if (place && place->element) {
        const Sight sight = episode.sight(*revision.redacted, place->window);
        episode.meant = subject_of(*place->element, *sight.tree, !is_titled(*revision.redacted->window(place->window)));
    }
    return episode;
}

Script Take::script() {
    // More may be known by now of what moves by itself.
    if (!timeline_.frames().empty()) builder_.take(lookout_.episode(timeline_));
    Script script = builder_.script();
    const auto is_clock = [&](const Check& check) {
        const auto* shows = std::get_if<Shows>(&check);
        const auto* text =
            shows != nullptr && shows->target.label ? std::get_if<Pattern>(&*shows->target.label) : nullptr;
        return text != nullptr && lookout_.is_clock(*text);
    };
    for (Step& step : script.steps) {
        std::erase_if(step.context, is_clock);
        std::erase_if(step.then, is_clock);
    }
    redact(script, engagement_.secrets);
    std::set<std::string> used;
    walk(script, {.variable = [&](const std::string& name) { used.insert(name); }});
    std::erase_if(script.secrets, [&](const std::string& name) { return !used.contains(name); });
    return script;
}

}  // namespace stillclick
