#pragma once

#include "platform/session.hpp"

namespace stillclick {

/// What the person who starts the server lets an agent do.
struct AgentOptions {
    std::vector<std::string> app;  ///< as it was typed; empty if the session has its app already
    Script header;                 ///< the `attach` and `screen` of the scripts to be
    std::optional<std::string> folder;
    SessionOptions session;
    std::optional<std::string> account;
    bool sign_in = false;              ///< any action may come before the account first shows
    std::vector<std::string> secrets;  ///< the only variables that may be typed; any if there are none
    std::vector<Chord> chords;         ///< that are allowed beside the usual ones
    size_t most_actions = 50;
    Duration timeout = 5s;
};

}  // namespace stillclick
