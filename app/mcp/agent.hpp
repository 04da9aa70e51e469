#pragma once

#include <atomic>

#include "app/mcp/mend.hpp"
#include "app/mcp/take.hpp"
#include "base/secrets.hpp"
#include "perception/redaction/script_redactor.hpp"

namespace stillclick {

/// All that a server does for its agent, apart from the protocol. What cannot be done throws Refusal, or the errors of
/// base/errors.hpp.
class Agent {
public:
    Agent(AgentOptions options, Library& library, std::function<bool()> abandoned);

    /// The take in hand. The app is started if it is not running yet.
    Take& take();
    /// The last revision, without a new look. Null if there is none.
    const Revision* shown();
    /// Follows the screen between calls.
    void idle();
    std::string scrubbed(std::string_view text) const { return without_secrets(text, values_of(engagement_.secrets)); }
    size_t actions_left() const { return options_.most_actions - engagement_.actions; }
    Duration timeout() const { return options_.timeout; }
    bool is_halted() const { return halted_; }

    void act(const Request& request, Deeds& deeds);
    void finish(bool success);

    struct Saved {
        Version version;
        std::filesystem::path path;
        Script script;
    };
    Saved save(const std::string& path, const std::string& name, bool keep_rest);

    struct Replayed {
        RunResult result;
        int64_t run = 0;
        std::vector<std::string> notes;
        std::vector<std::string> rest;
    };
    Replayed run(const std::string& path);

    /// Ends the app. Work that was not saved goes into the store.
    void close(bool interrupted);

private:
    struct Written {
        std::string text;
        Files files;
        Script script;
    };
    Written written(const std::filesystem::path& path, const std::string& name, bool keep_rest);

    AgentOptions options_;
    std::atomic<bool> halted_ = false;  ///< by the emergency stop, for good
    Engagement engagement_;
    std::optional<std::string> account_;
    std::unique_ptr<Take> take_;
    std::optional<Mend> mend_;
    std::optional<bool> success_;  ///< once the agent has finished
    size_t steps_saved_ = 0;
};

}  // namespace stillclick
