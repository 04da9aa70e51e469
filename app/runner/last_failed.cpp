#include "app/runner/last_failed.hpp"

#include <iomanip>
#include <sstream>

namespace stillclick {
namespace fs = std::filesystem;
namespace {

/// The rows that failed, by script. Row 0 is the script as a whole.
using FailedRows = std::map<std::string, std::set<int>>;

fs::path failures_file(const Library& library) { return fs::path(library.store_file()).concat(".last-failed"); }

std::string failure_key(const RunResult& run, const Library& library) {
    std::error_code ignored;
    return fs::proximate(fs::absolute(run.script, ignored), fs::absolute(library.store_file()).parent_path(), ignored)
        .generic_string();
}

FailedRows read_failures(const Library& library) {
    FailedRows failed;
    std::istringstream lines(read_file(failures_file(library)).value_or(""));
    std::string script;
    for (int row = 0; lines >> row >> std::quoted(script);) failed[script].insert(row);
    return failed;
}

}  // namespace

void keep_last_failed(std::vector<Test>& tests, const Library& library) {
    if (!fs::exists(library.store_file())) {
        throw UsageError("--last-failed needs an earlier run, but there is no store " + library.store_file().string());
    }
    // An empty file is one that could not be written, so any test may have failed.
    if (read_file(failures_file(library)) == "") return;
    FailedRows failed = read_failures(library);
    std::erase_if(tests, [&](const Test& test) {
        const std::set<int>& rows = failed[failure_key(test.label, library)];
        return !test.problem &&
               (test.label.row == 0 ? rows.empty() : !rows.contains(0) && !rows.contains(test.label.row));
    });
}

void remember_failures(const std::vector<RunResult>& runs, Library& library) {
    FailedRows failed = read_failures(library);
    // Passes come first, since one failure among a test's repeats counts.
    for (const RunResult& run : runs) {
        if (run.status != Status::passed) continue;
        std::erase_if(failed[failure_key(run, library)],
                      [&](int row) { return row == 0 || run.row == 0 || row == run.row; });
    }
    for (const RunResult& run : runs) {
        if (run.status != Status::passed) failed[failure_key(run, library)].insert(run.row);
    }
    std::ostringstream lines;
    for (const auto& [script, rows] : failed) {
        for (const int row : rows) lines << row << ' ' << std::quoted(script) << '\n';
    }
    if (runs.empty()) return;
    try {
        library.store();  // makes the folder as it should be
    } catch (const MachineError&) {
        if (!fs::exists(library.store_file())) return;  // the runs tell why
    }
    write_or_empty_file(failures_file(library), lines.str() + "\n");
}

}  // namespace stillclick
