#pragma once

#include "support/fixture.hpp"
#include "team.hpp"

namespace stillclick::testing {

/// A team that tests fixtures/vault.py.
class VaultTeam : public Team {
public:
    void flow(const std::string& body) const {
        write("flow.yaml", "format: 1\napp: " + nlohmann::json(app.command()).dump() + "\n" + body + "\n");
    }

    /// Returns once it is recording flow.yaml.
    std::unique_ptr<Child> start_recording(Command options) const {
        options.insert(options.begin(), {program, "record", "flow.yaml"});
        options.emplace_back("--");
        for (const std::string& word : app.command()) options.push_back(word);
        auto recorder = start(options);
        recorder->wait_for_output("Recording");
        return recorder;
    }

    VaultTeam() { environment["HOME"] = home.path(); }

    Scratch home;
    Fixture app{"vault"};
};

}  // namespace stillclick::testing
