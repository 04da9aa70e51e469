#include "studio.hpp"

#include <fmt/core.h>

#include <csignal>
#include <nlohmann/json.hpp>
#include <utility>

#include "schema/files.hpp"

namespace stillclick::testing {
namespace {

Command joined(Command first, const Command& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

}  // namespace

int repeats(int short_form) {
    const char* count = std::getenv("STILLCLICK_REPEATS");
    return count != nullptr ? std::stoi(count) : short_form;
}

Child& Studio::start_recording(const Command& app, const Command& options, const Variables& environment) {
    const Command command = joined({program, "record", "flow.yaml", "--display", desk.display()}, options);
    hand.perform("mousemove 1270 890");
    Child& recorder = desk.start(app.empty() ? command : joined(joined(command, {"--"}), app), environment);
    recorder.wait_for_output("Recording");
    return recorder;
}

std::string Studio::record(const Command& app, const std::function<void()>& demonstrate, const Command& options,
                           const Variables& environment) {
    Child& recorder = start_recording(app, options, environment);
    demonstrate();
    recorder.signal(SIGINT);
    const int status = recorder.wait();
    INFO(recorder.output());
    REQUIRE(status == 0);
    return recorder.output();
}

std::string Studio::record(const Fixture& app, const std::function<void()>& demonstrate, const Command& options) {
    const auto when_shown = [&] {
        app.place("window");
        demonstrate();
    };
    return record(app.command(), when_shown, options);
}

Replay Studio::run(Command options, const Variables& environment) {
    std::filesystem::remove(desk.folder() / "result.json");
    if (std::ranges::count(options, "--timeout") == 0) options = joined(options, {"--timeout", "20s"});
    const Finished finished =
        desk.run(joined({program, "run", "flow.yaml", "--json", "result.json"}, options), environment);
    Replay replay{finished.status, finished.output};
    const auto result = nlohmann::json::parse(read_file(desk.folder() / "result.json").value()).at("runs").at(0);
    if (result.contains("reason") && result["reason"].is_string()) replay.reason = result["reason"];
    for (const auto& step : result.at("steps"))
        replay.steps.push_back({step.at("status"), step.at("sent"), step.at("reobserved")});
    UNSCOPED_INFO(script() << replay.output);
    return replay;
}

Replay Studio::replay(const Command& options, const Variables& environment) {
    hand.perform("mousemove 1270 890");
    return run(joined({"--display", desk.display()}, options), environment);
}

Replay Studio::replay_in_sandbox(const Command& options, const Variables& environment) {
    Variables without_display = environment;
    without_display.insert({{"DISPLAY", ""}, {"DBUS_SESSION_BUS_ADDRESS", ""}});
    return run(options, without_display);
}

Child& Studio::start_replay(const Command& options) {
    return desk.start(joined({program, "run", "flow.yaml", "--display", desk.display()}, options));
}

std::string Studio::script() const { return read_file(desk.folder() / "flow.yaml").value_or(""); }

void Studio::write(const Command& app, const std::string& body) {
    write_file(desk.folder() / "flow.yaml", fmt::format("format: 1\napp: {}\n{}\n", nlohmann::json(app).dump(), body));
}

void Studio::edit(const std::string& from, const std::string& to) {
    std::string text = script();
    INFO(text);
    REQUIRE(text.find(from) != std::string::npos);
    for (size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
        text.replace(at, from.size(), to);
    }
    write_file(desk.folder() / "flow.yaml", text);
}

bool Studio::any_file_has(const std::string& text) const {
    return std::ranges::any_of(std::filesystem::recursive_directory_iterator(desk.folder()), [&](const auto& entry) {
        return entry.is_regular_file() && read_file(entry.path()).value().find(text) != std::string::npos;
    });
}

Rect Studio::await_window(const std::string& title) {
    Rect box;
    std::string pixels;
    wait_until("the window " + title, [&] {
        const Finished found = desk.run({"xdotool", "search", "--onlyvisible", "--name", title});
        if (found.status != 0) return false;
        const std::string id = found.output.substr(0, found.output.find('\n'));
        const std::string facts = desk.run({"xwininfo", "-id", id}).output;
        const auto number = [&](const std::string& name) {
            const size_t at = facts.find(name);
            return at == std::string::npos ? 0 : std::stoi(facts.substr(at + name.size()));
        };
        box = {number("Absolute upper-left X:"), number("Absolute upper-left Y:"), number("Width:"), number("Height:")};
        hand.perform("sleep 0.3");
        const std::string last = std::exchange(pixels, desk.run({"xwd", "-silent", "-id", id}).output);
        return !box.empty() && last == pixels;
    });
    return box;
}

}  // namespace stillclick::testing
