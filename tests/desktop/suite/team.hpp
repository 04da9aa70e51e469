#pragma once

#include <fstream>
#include <nlohmann/json.hpp>
#include <sstream>

#include "schema/files.hpp"
#include "support/catch.hpp"
#include "support/desk.hpp"

namespace stillclick::testing {

inline bool has(const std::string& text, const std::string& part) { return text.find(part) != std::string::npos; }

/// A team's checkout on a build server: no display, and a temporary folder of its own.
class Team {
public:
    /// A script whose app opens a window with this title. It passes if that is `Ready`.
    void script(const std::string& name, const std::string& header = "", const std::string& title = "Ready") const {
        write(name, "format: 1\napp: [xmessage, -title, '" + title + "', Hello]\n" + header +
                        "\nsteps:\n  - expect: {window: Ready}\n    timeout: 200ms\n");
    }
    /// A script that waits for what never comes.
    void endless(const std::string& name, const std::string& header = "") const {
        write(name, "format: 1\napp: [xmessage, Hello]\n" + header +
                        "\nsteps:\n  - expect: {closed: Never}\n  - expect: {window: Never}\n    timeout: 1h\n");
    }
    void write(const std::string& name, const std::string& content) const { write_file(folder / name, content); }
    std::string read(const std::string& name) const { return read_file(folder / name).value_or(""); }

    std::unique_ptr<Child> start(const Command& command) const {
        return std::make_unique<Child>(command, environment, folder.path());
    }
    Finished call(const Command& command, std::chrono::milliseconds limit = patience) const {
        const auto child = start(command);
        Finished finished{child->wait(limit), child->output()};
        UNSCOPED_INFO(finished.output);
        return finished;
    }
    Finished run(Command words, std::chrono::milliseconds limit = patience) const {
        words.insert(words.begin(), {program, "run", "--json", "out.json"});
        return call(words, limit);
    }
    std::string list(Command words) const {
        words.emplace_back("--list");
        return run(words).output;
    }

    nlohmann::json report() const { return nlohmann::json::parse(read("out.json")); }
    /// Those of the last run's tests, with spaces between.
    std::string statuses() const {
        std::string all;
        for (const auto runs = report().at("runs"); const auto& test : runs) {
            all += (all.empty() ? "" : " ") + test.at("status").get<std::string>();
        }
        return all;
    }
    std::string xpath(const std::string& file, const std::string& query) const {
        const std::string answer = call({"xmllint", "--xpath", "string(" + query + ")", file}).output;
        return answer.substr(0, answer.find_last_not_of('\n') + 1);
    }

    /// No temporary file, and no process: all that a run starts have the temporary folder in their environment.
    bool left_nothing() const {
        const auto inherited = [&](const auto& process) {
            std::ostringstream variables;
            variables << std::ifstream(process.path() / "environ").rdbuf();
            return has(variables.str(), temporary.path().string());
        };
        return std::filesystem::is_empty(temporary.path()) &&
               std::ranges::none_of(std::filesystem::directory_iterator("/proc"), inherited);
    }

    const std::string program = BINARY_DIR "/stillclick";
    Scratch folder, temporary;
    Variables environment{{"PATH", "/usr/local/bin:/usr/bin:/bin"}, {"TMPDIR", temporary.path()}};
};

}  // namespace stillclick::testing
