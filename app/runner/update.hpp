#pragma once

#include <iosfwd>

#include "app/runner/library.hpp"
#include "player/play.hpp"

namespace stillclick {

/// The script's files, and a stand-in for each baseline that is missing or damaged, which no window can match.
Files with_blank_baselines(const Source& source);

/// Writes what a passing run collected into the script and its pictures, as a new version, and tells what was accepted.
/// Throws UsageError, and writes nothing, if the script has been edited since it was loaded.
void save_update(const Source& source, const Playback& playback, Library& library, std::ostream& out);

/// Those of the fresh files that differ from the old ones, with the old samples kept in their notes.
Files changed_files(const Files& old, Files fresh);

}  // namespace stillclick
