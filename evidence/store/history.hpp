#pragma once

#include "evidence/store/versions.hpp"

namespace stillclick {

// Statuses and reasons are text here, as they are stored, so that those of any release can be shown.

struct RunRecord {
    int64_t id = 0;
    Version version;
    std::string name;
    std::string time;  ///< when it began, in UTC
    std::string status;
    std::string reason;
    std::string message;
    int64_t micros = 0;
    int row = 0;  ///< of the script's data, or 0
};

struct StepRecord {
    struct Pane {
        std::string moment;
        Point at;
        int64_t picture = 0;
    };

    int number = 0;
    int line = 0;
    std::string action;
    std::string description;
    std::string status;
    std::string reason;
    std::optional<bool> sent;  ///< absent if that is unknown
    bool reobserved = false;
    int64_t micros = 0;
    std::optional<Point> point;
    std::string detail;       ///< JSON from step_detail(), or empty if the run was killed before it was kept
    std::string log_micros;   ///< JSON
    std::vector<Pane> panes;  ///< topmost first
};

struct WholeRun {
    RunRecord record;
    std::string link;  ///< of the entry that ended it, in hexadecimal
    std::string output;
    std::vector<StepRecord> steps;
};

struct VersionRecord {
    Version version;
    std::string time;
};

struct ReobservedStep {
    int line = 0;
    std::string description;
    int times = 0;
};

/// Reads a store that exists already. It is for one thread.
class History {
public:
    /// Throws UsageError if there is no such store, and otherwise as Store does.
    explicit History(const std::filesystem::path& file);

    const Store& store() const { return store_; }
    Database& database() { return database_; }

    // These take what a person typed, and throw UsageError if it names nothing, or several things.
    std::string script(const std::string& name);
    /// A script without a version stands for its latest.
    Version version(const std::string& reference);
    /// A run's number; or a script or version, for its latest run; or nothing, for the latest of all.
    int64_t run(const std::string& reference);
    static bool is_run_number(std::string_view text);

    // Newest first, of one script or, if that is empty, of all.
    std::vector<VersionRecord> versions(const std::string& script = "");
    std::vector<RunRecord> runs(const std::string& script = "");

    WholeRun whole_run(int64_t id);
    VersionContent content(const Version& version) { return load_version(database_, version); }

    /// The steps of these runs that were re-observed, most often first.
    std::vector<ReobservedStep> reobserved(const std::vector<int64_t>& runs, int most);

private:
    std::vector<StepRecord> steps(int64_t run);

    Store store_;
    Database database_;
};

}  // namespace stillclick
