#pragma once

#include <iosfwd>

#include "app/runner/retake.hpp"

namespace stillclick {

struct RecordingOptions {
    std::filesystem::path path;
    Script header;  ///< the name, app or attach, folder and screen of the script to be
    std::optional<std::string> account;
    std::optional<std::string> display;
    std::optional<Stretch> stretch;  ///< of the script that is there, which then keeps its own header
    std::optional<Remote> remote;
};

/// Records until the person stops it or the app ends, saving as it goes, and tells them what was kept.
void make_recording(const RecordingOptions& options, Library& library, std::ostream& out);

}  // namespace stillclick
