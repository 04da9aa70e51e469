#include "evidence/store/history.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "evidence/store/blobs.hpp"

namespace stillclick {
namespace {

std::filesystem::path existing_store(const std::filesystem::path& file) {
    std::error_code error;
    if (!exists(file, error) && !error) {
        throw UsageError(fmt::format("there is no store {}; run a script, or name one with --store", file.string()));
    }
    return file;
}

std::string runs_where(std::string_view condition) {
    return fmt::format(R"(
        SELECT runs.id, script, number, hash, name, time, status, reason, message, micros, row
        FROM runs JOIN versions ON versions.id = version JOIN chain ON chain.id = began WHERE {})",
                       condition);
}

RunRecord run_record(const Rows& row) {
    return {row.integer(0), {row.string(1), row.small(2), row.string(3)},
            row.string(4),  row.string(5),
            row.string(6),  row.string(7),
            row.string(8),  row.integer(9),
            row.small(10)};
}

}  // namespace

History::History(const std::filesystem::path& file) : store_(existing_store(file)), database_(file, 10s) {}

std::string History::script(const std::string& name) { return find_script(database_, name, store_.name_of(name)); }

Version History::version(const std::string& reference) {
    const auto parsed = VersionReference::parse(reference);
    if (!parsed) return versions(script(reference)).front().version;
    return find_version(database_, *parsed, store_.name_of(parsed->script));
}

bool History::is_run_number(std::string_view text) {
    return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos &&
           !Store::is_reference(text);
}

int64_t History::run(const std::string& reference) {
    if (is_run_number(reference)) return std::stoi(reference);
    const std::optional<Version> wanted = reference.empty() ? std::nullopt : std::optional(version(reference));
    for (const RunRecord& each : runs(wanted ? wanted->script : "")) {
        if (!Store::is_reference(reference) || each.version == wanted) return each.id;
    }
    throw UsageError(fmt::format("the store {} has no run{}", database_.file().string(),
                                 reference.empty() ? "s" : " of " + reference));
}

std::vector<VersionRecord> History::versions(const std::string& script) {
    std::vector<VersionRecord> all;
    Rows row = database_.query(R"(
        SELECT script, number, hash, time FROM versions JOIN chain ON chain.id = added
        WHERE ?1 IN ('', script) ORDER BY script, number DESC)",
                               {script});
    while (row.next()) all.push_back({{row.string(0), row.small(1), row.string(2)}, row.string(3)});
    return all;
}

std::vector<RunRecord> History::runs(const std::string& script) {
    std::vector<RunRecord> all;
    Rows row = database_.query(runs_where("?1 IN ('', script) ORDER BY runs.id DESC"), {script});
    while (row.next()) all.push_back(run_record(row));
    // Only merged runs are out of order.
    if (!std::ranges::is_sorted(all, std::greater(), &RunRecord::time)) {
        std::ranges::stable_sort(all, std::greater(), &RunRecord::time);
    }
    return all;
}

WholeRun History::whole_run(int64_t id) {
    Rows row = database_.query(runs_where("runs.id = ?"), {id});
    if (!row.next()) {
        throw UsageError(
            fmt::format("the store {} has no run {}; stillclick log lists its runs", database_.file().string(), id));
    }
    WholeRun run{.record = run_record(row), .steps = steps(id)};
    Rows end = database_.query(
        "SELECT lower(hex(link)), output FROM runs JOIN chain ON chain.id = ended WHERE runs.id = ?", {id});
    if (end.next()) {
        run.link = end.text(0);
        run.output = load_blob(database_, end.integer(1));
    }
    return run;
}

std::vector<StepRecord> History::steps(int64_t run) {
    std::vector<StepRecord> all;
    Rows row = database_.query(R"(
        SELECT number, line, action, description, status, reason, sent, reobserved, micros, x, y, detail, log_micros
        FROM steps WHERE run = ? ORDER BY number)",
                               {run});
    while (row.next()) {
        StepRecord step{row.small(0), row.small(1), row.string(2), row.string(3), row.string(4), row.string(5)};
        if (!row.is_null(6)) step.sent = row.integer(6) != 0;
        step.reobserved = row.integer(7) != 0;
        step.micros = row.integer(8);
        if (!row.is_null(9)) step.point = Point(row.small(9), row.small(10));
        if (!row.is_null(11)) step.detail = load_blob(database_, row.integer(11));
        step.log_micros = row.text(12);
        Rows pane =
            database_.query("SELECT moment, x, y, picture FROM panes WHERE run = ? AND step = ? ORDER BY moment, depth",
                            {run, step.number});
        while (pane.next()) step.panes.push_back({pane.string(0), {pane.small(1), pane.small(2)}, pane.integer(3)});
        all.push_back(std::move(step));
    }
    return all;
}

std::vector<ReobservedStep> History::reobserved(const std::vector<int64_t>& runs, int most) {
    std::vector<ReobservedStep> all;
    Rows row = database_.query(R"(
        SELECT line, description, count(*) FROM steps WHERE reobserved AND run IN (SELECT value FROM json_each(?))
        GROUP BY line, description ORDER BY count(*) DESC, line LIMIT ?)",
                               {fmt::format("[{}]", fmt::join(runs, ",")), most});
    while (row.next()) all.push_back({row.small(0), row.string(1), row.small(2)});
    return all;
}

}  // namespace stillclick
