#pragma once

#include "evidence/store/database.hpp"
#include "evidence/store/store.hpp"

namespace stillclick {

/// The run has a connection of its own to the same file.
std::unique_ptr<RunJournal> start_run(const Database& store, const Version& version);

/// Ends, as interrupted, each run that nothing is writing any more, with all the steps in its intent log.
void recover_runs(Database& store);

}  // namespace stillclick
