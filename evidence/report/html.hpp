#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace stillclick {

/// A run for the report. Its steps and pictures are read from the store.
struct ReportedRun {
    std::optional<int64_t> run;  ///< from its Receipt; absent if it never reached the store, as with a bad script
    std::string title;           ///< what to call it, such as `flow.yaml (row 2)`; if empty, the script's path
    std::string error;           ///< why it could not run, where `run` is absent
};

/// Throws UsageError if a report in this folder would overwrite something that is no report.
void check_report_folder(const std::filesystem::path& folder);

/// Writes one report of all the runs, in place of an earlier one, and gives the path of its index.html. The store is
/// opened only if a run is in it. Throws as check_report_folder() does, or MachineError.
std::filesystem::path write_html_report(const std::filesystem::path& folder, const std::filesystem::path& store,
                                        const std::vector<ReportedRun>& runs);

}  // namespace stillclick
