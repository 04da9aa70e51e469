#include "app/mcp/server.hpp"

#include <iostream>
#include <nlohmann/json.hpp>
#include <thread>

#include "app/mcp/agent.hpp"
#include "app/mcp/arguments.hpp"
#include "app/mcp/protocol.hpp"
#include "app/mcp/tool_list.hpp"
#include "base/log.hpp"
#include "evidence/store/digest.hpp"
#include "platform/patience.hpp"
#include "platform/stop.hpp"

namespace stillclick {
namespace {

/// How often the screen is looked at between calls, to learn what moves by itself.
constexpr Duration between_glances = 25ms;
constexpr int usual_longest_side = 1280;

Message region_of(const Rect& box) { return {box.x, box.y, box.width, box.height}; }

Message states(std::initializer_list<std::pair<const char*, bool>> all) {
    Message names = Message::array();
    for (const auto& [name, holds] : all) {
        if (holds) names.push_back(name);
    }
    return names;
}

/// The texts that the one has more often than the other.
std::vector<std::string> texts_only_in(const std::vector<ListedElement>& these,
                                       const std::vector<ListedElement>& others) {
    constexpr size_t most = 20;
    std::multiset<std::string> rest;
    for (const ListedElement& element : others) rest.insert({element.text, element.value.value_or("")});
    std::vector<std::string> texts;
    for (const ListedElement& element : these) {
        for (const std::string& text : {element.text, element.value.value_or("")}) {
            if (!text.empty() && !rest.extract(text) && std::ranges::count(texts, text) == 0 && texts.size() < most)
                texts.push_back(text);
        }
    }
    return texts;
}

/// Carries out the calls of tools, and puts what came of them into words.
class Tools {
public:
    explicit Tools(Agent& agent) : agent_(agent) {}

    Message call(const std::string& tool, const Message& given) {
        reply_ = Message::object();
        deeds_ = {};
        bool wants_picture = false;
        try {
            const Arguments arguments(tool, given);
            wants_picture = arguments.flag("screenshot");
            dispatch(tool, arguments);
            longest_side_ = static_cast<int>(arguments.integer("max_size", longest_side_));
        } catch (const Refusal& refusal) {
            refuse(refusal.reason, refusal.what());
        } catch (const Stopped&) {
            refuse("stopped", agent_.is_halted() ? "a person has pressed the emergency stop; only save_script works now"
                                                 : "the call was broken off");
        } catch (const UsageError& error) {
            refuse("bad_usage", error.what());
        } catch (const std::exception& error) {
            refuse("machine_error", error.what());
        }
        if (tool == "act") reply_["sent"] = deeds_.sent;
        add_list("steps", deeds_.steps);
        add_list("effects", deeds_.effects);
        add_list("notes", deeds_.notes);
        return result(tool == "save_script" ? nullptr : agent_.shown(), wants_picture);
    }

private:
    void dispatch(const std::string& tool, const Arguments& arguments) {
        if (tool == "act") return act(arguments);
        if (tool == "expect") return expect(arguments);
        if (tool == "save_script") return save(arguments);
        if (tool == "run_script") return run(arguments);
        agent_.take().observe();
        if (const auto ending = agent_.take().lookout().stage().desktop.app.ended())
            deeds_.notes.push_back("the app " + *ending);
    }

    void act(const Arguments& arguments) {
        const std::string action = arguments.text("action");
        if (action == "finish") return agent_.finish(arguments.flag("success", true));
        const Revision before = agent_.shown() != nullptr ? *agent_.shown() : Revision{};
        if (action == "wait") {
            agent_.take().wait(arguments.seconds(2s), true);
        } else {
            Request request = arguments.request();
            request.longest_side = longest_side_;
            agent_.act(request, deeds_);
        }
        const Revision& after = agent_.take().lookout().revision();
        reply_["changed"] =
            !before.clear || (after.number != before.number && agent_.take().lookout().differs_from(before));
        if (after.number == before.number) return;
        add_list("appeared", texts_only_in(after.elements, before.elements));
        add_list("gone", texts_only_in(before.elements, after.elements));
    }

    void expect(const Arguments& arguments) {
        if (!arguments.has("element")) {
            const Check check = arguments.check();
            if (agent_.scrubbed(describe(check)) != describe(check)) {
                throw Refusal(invalid_arguments, "a check cannot hold a secret; write * in its place");
            }
            return agent_.take().expect(check, arguments.seconds(agent_.timeout()), deeds_);
        }
        if (arguments.has("text") || arguments.has("window") || arguments.flag("absent")) {
            throw Refusal(invalid_arguments,
                          "an element is checked as it is now, so give no text, window or absent with it");
        }
        agent_.take().expect(arguments.integer("revision"), arguments.integer("element"), deeds_);
    }

    void save(const Arguments& arguments) {
        const Agent::Saved saved =
            agent_.save(arguments.text("path"), arguments.text("name", ""), arguments.flag("keep_rest"));
        reply_["path"] = saved.path.generic_string();
        reply_["version"] = saved.version.number;
        reply_["secrets"] = saved.script.secrets;
        for (const Step& step : saved.script.steps) deeds_.steps.push_back(describe(step.action));
    }

    void run(const Arguments& arguments) {
        const Agent::Replayed replayed = agent_.run(arguments.text("path"));
        const RunResult& result = replayed.result;
        if (result.status == Status::interrupted) throw Stopped();
        if (result.reason) refuse(std::string(name_of(*result.reason)), result.message);
        reply_["status"] = name_of(result.status);
        reply_["version"] = *result.version;
        reply_["run"] = replayed.run;
        if (result.reason && !result.steps.empty()) reply_["line"] = result.steps.back().line;
        for (const StepResult& step : result.steps) {
            if (step.status == Status::passed) deeds_.steps.push_back(step.description);
        }
        add_list("rest", replayed.rest);
        deeds_.notes = replayed.notes;
        if (!result.steps.empty()) agent_.take().observe();
    }

    void refuse(const std::string& reason, const std::string& message) {
        reply_["reason"] = reason;
        reply_["message"] = agent_.scrubbed(message);
    }

    void add_list(const char* name, const std::vector<std::string>& texts) {
        for (const std::string& text : texts) reply_[name].push_back(agent_.scrubbed(text));
    }

    void add_observation(const Revision& revision, const Framing& framing) {
        reply_["revision"] = revision.number;
        reply_["account"] = revision.account ? Message(agent_.scrubbed(*revision.account)) : Message();
        reply_["actions_left"] = agent_.actions_left();
        reply_["size"] = {framing.size.width, framing.size.height};
        Message windows = Message::array();
        std::map<WindowId, size_t> ids;
        for (const Window* window : revision.redacted->app_windows()) {
            const size_t id = ids[window->id] = windows.size() + 1;
            const bool is_dialog = window->kind == WindowKind::dialog;
            windows.push_back({{"id", id},
                               {"title", agent_.scrubbed(window->title)},
                               {"kind", window->kind == WindowKind::popup ? "popup"
                                        : is_dialog                       ? "dialog"
                                                                          : "main"},
                               {"state", states({{"focused", revision.redacted->scene.focus == window->id},
                                                 {"modal", window->modal}})},
                               {"region", region_of(framing.to_screenshot(window->box))}});
        }
        Message elements = Message::array();
        for (const ListedElement& element : revision.elements) {
            Message entry{
                {"id", elements.size() + 1}, {"text", agent_.scrubbed(element.text)}, {"role", name_of(element.role)}};
            if (element.value) entry["value"] = agent_.scrubbed(*element.value);
            entry["state"] = states({{"disabled", !element.enabled},
                                     {"focused", element.focused},
                                     {"checked", element.checked},
                                     {"masked", element.masked}});
            entry["region"] = region_of(framing.to_screenshot(revision.on_screen(element)));
            if (windows.size() > 1) entry["window"] = ids.at(element.window);
            elements.push_back(std::move(entry));
        }
        reply_["windows"] = std::move(windows);
        reply_["elements"] = std::move(elements);
    }

    Message result(const Revision* revision, bool wants_picture) {
        Message content = Message::array();
        if (revision != nullptr) {
            const Framing framing(*revision, longest_side_);
            add_observation(*revision, framing);
            if (wants_picture && !framing.size.empty()) {
                const std::string png = encode_png(numbered_screenshot(*revision, framing));
                content.push_back({{"type", "image"}, {"mimeType", "image/png"}, {"data", base64(png)}});
            }
        }
        // For the clients that show a model no structured content.
        content.insert(content.begin(), Message{{"type", "text"}, {"text", as_text(reply_)}});
        return {{"content", content}, {"structuredContent", reply_}, {"isError", reply_.contains("reason")}};
    }

    Agent& agent_;
    int longest_side_ = usual_longest_side;
    Message reply_;
    Deeds deeds_;
};

}  // namespace

Ending serve_agent(const AgentOptions& options, Library& library, const std::string& version) {
    const Patience patience(options.timeout);
    const auto protocol = std::make_shared<Protocol>(std::cout, version);
    Agent agent(options, library, [&] { return protocol->is_abandoned(); });
    // No portable call ends a read, so after a stop this thread is left in one. It must hold no lock of C's stdio then.
    std::ios::sync_with_stdio(false);
    std::thread([protocol] { protocol->listen(std::cin); }).detach();
    try {
        agent.take();
    } catch (const std::exception& error) {
        log::warning("{}", agent.scrubbed(error.what()));  // the first call tries again, and tells the agent
    }

    Tools tools(agent);
    while (!protocol->is_over() && !stop_requested()) {
        if (const auto call = protocol->next(between_glances)) {
            protocol->answer(*call, tools.call(Protocol::tool_of(*call), Protocol::arguments_of(*call)));
        } else {
            agent.idle();
        }
    }
    const bool was_stopped = stop_requested();
    agent.close(was_stopped);
    return was_stopped ? Ending::stopped : Ending::passed;
}

}  // namespace stillclick
