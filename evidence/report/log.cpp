#include "evidence/report/log.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "evidence/report/records.hpp"
#include "evidence/report/words.hpp"

namespace stillclick {
namespace {

using Json = nlohmann::ordered_json;
using Table = std::vector<std::vector<std::string>>;

constexpr size_t runs_for_reobserved = 100;
constexpr int most_reobserved_steps = 5;

/// How the runs of a script have gone. Those that are interrupted, skipped or going on have no verdict.
class Tally {
public:
    /// Takes them newest first.
    void add(const RunRecord& run) {
        ids.push_back(run.id);
        if (latest.empty()) latest = run.status;
        const bool passed = run.status == "passed";
        if (!passed && run.status != "failed" && run.status != "error") return;
        ++verdicts_;
        if (passed) passed_micros_.push_back(run.micros);
        const auto [neighbour, is_first] = verdict_after_.try_emplace({run.version.number, run.row}, passed);
        reruns_ += is_first ? 0 : 1;
        flips_ += std::exchange(neighbour->second, passed) != passed ? 1 : 0;
    }

    size_t passed() const { return passed_micros_.size(); }
    size_t failed() const { return verdicts_ - passed(); }
    std::optional<double> pass_rate() const { return share(passed(), verdicts_); }
    /// How often running the same version on the same data again gave the other verdict.
    std::optional<double> flakiness() const { return share(flips_, reruns_); }
    /// Of the runs that passed, since one that fails waits for a deadline.
    std::optional<int64_t> median_micros() const {
        if (passed_micros_.empty()) return std::nullopt;
        std::vector<int64_t> times = passed_micros_;
        std::ranges::nth_element(times, times.begin() + std::ssize(times) / 2);
        return times[times.size() / 2];
    }

    std::vector<int64_t> ids;
    std::string latest;
    int versions = 0;

private:
    static std::optional<double> share(size_t part, size_t whole) {
        return whole == 0 ? std::nullopt : std::optional(static_cast<double>(part) / static_cast<double>(whole));
    }

    size_t verdicts_ = 0, reruns_ = 0, flips_ = 0;
    std::vector<int64_t> passed_micros_;
    std::map<std::pair<int, int>, bool> verdict_after_;
};

std::string percent(std::optional<double> share) {
    if (!share) return "-";
    // Rounding must not hide the one failure in a thousand.
    const double shown = *share > 0 && *share < 1 ? std::clamp(*share * 100, 0.1, 99.9) : *share * 100;
    return fmt::format("{:.3g}%", std::round(shown * 10) / 10);
}

std::string elapsed_micros(int64_t micros) { return elapsed(std::chrono::microseconds(micros)); }

/// `2027-01-02 08:55:12Z`
std::string to_the_second(std::string time) {
    std::ranges::replace(time, 'T', ' ');
    return time.substr(0, time.find('.')) + "Z";
}

std::string verdict_text(const std::string& status, const std::string& reason) {
    return reason.empty() ? status : status + ": " + reason;
}

/// In columns, with an empty line before it. A table with only its heading gives nothing.
std::string table_text(Table table) {
    if (table.size() < 2) return "";
    std::vector<size_t> widths(table.front().size());
    for (auto& row : table) {
        for (size_t column = 0; column < row.size(); ++column) {
            row[column] = printable(row[column]);
            widths[column] = std::max(widths[column], to_utf32(row[column]).size());
        }
    }
    std::string text = "\n";
    for (const auto& row : table) {
        for (size_t column = 0; column + 1 < row.size(); ++column) {
            text += fmt::format("{:<{}}  ", row[column], widths[column]);
        }
        text += row.back() + "\n";
    }
    return text;
}

/// A log, as text and as JSON.
class Log {
public:
    void add_scripts(const std::map<std::string, Tally>& tallies) {
        const auto or_null = [](std::optional<double> value) { return value ? Json(*value) : Json(); };
        Table table{{"script", "versions", "runs", "passed", "flaky", "median", "latest"}};
        json["scripts"] = Json::array();
        for (const auto& [script, tally] : tallies) {
            const auto median = tally.median_micros();
            table.push_back({script, std::to_string(tally.versions), std::to_string(tally.ids.size()),
                             percent(tally.pass_rate()), percent(tally.flakiness()),
                             median ? elapsed_micros(*median) : "-", tally.latest.empty() ? "-" : tally.latest});
            json["scripts"].push_back({{"script", script},
                                       {"versions", tally.versions},
                                       {"runs", tally.ids.size()},
                                       {"passed", tally.passed()},
                                       {"failed", tally.failed()},
                                       {"pass_rate", or_null(tally.pass_rate())},
                                       {"flakiness", or_null(tally.flakiness())},
                                       {"median_ms", median ? Json(static_cast<double>(*median) / 1000) : Json()}});
        }
        text += table_text(table);
    }

    void add_versions(const std::vector<VersionRecord>& versions, const std::vector<RunRecord>& runs) {
        std::map<int, Tally> tallies;
        for (const RunRecord& run : runs) tallies[run.version.number].add(run);
        Table table{{"version", "hash", "added", "runs", "passed"}};
        for (const auto& [version, time] : versions) {
            const Tally& tally = tallies[version.number];
            table.push_back({std::to_string(version.number), version.hash.substr(0, 12), to_the_second(time),
                             std::to_string(tally.ids.size()), percent(tally.pass_rate())});
            json["versions"]
                .emplace_back(record_json(version))
                .update({{"time", time}, {"runs", tally.ids.size()}, {"passed", tally.passed()}});
        }
        text += table_text(table);
    }

    void add_reobserved(const std::vector<ReobservedStep>& steps, size_t runs) {
        Table table{{"re-observed", "line", "step"}};
        json["reobserved"] = Json::array();
        for (const auto& [line, description, times] : steps) {
            table.push_back({fmt::format("{} in {}", times, counted(runs, "run")), std::to_string(line), description});
            json["reobserved"].push_back({{"line", line}, {"description", description}, {"times", times}});
        }
        text += table_text(table);
    }

    void add_runs(const std::vector<RunRecord>& runs, size_t most) {
        Table table{{"run", "began", "version", "took", "outcome"}};
        json["runs"] = Json::array();
        for (const RunRecord& run : std::span(runs).first(std::min(most, runs.size()))) {
            table.push_back({std::to_string(run.id), to_the_second(run.time), title_of(run), elapsed_micros(run.micros),
                             verdict_text(run.status, run.reason)});
            json["runs"].push_back(record_json(run));
        }
        text += table_text(table);
        if (runs.size() > most)
            text += fmt::format("and {} (-n shows more)\n", counted(runs.size() - most, "earlier run"));
    }

    static std::string title_of(const RunRecord& run) {
        return reference_to(run.version) + (run.row > 0 ? fmt::format(" (row {})", run.row) : "");
    }

    Json json;
    std::string text;
};

}  // namespace

void print_log(History& history, const std::string& script, size_t most_runs, bool as_json) {
    const std::vector<VersionRecord> versions = history.versions(script);
    const std::vector<RunRecord> runs = history.runs(script);
    std::map<std::string, Tally> tallies;
    for (const VersionRecord& each : versions) ++tallies[each.version.script].versions;
    for (const RunRecord& run : runs) tallies[run.version.script].add(run);

    Log log;
    log.add_scripts(tallies);
    if (tallies.size() == 1) {
        log.add_versions(versions, runs);
        std::vector<int64_t>& latest = tallies.begin()->second.ids;
        latest.resize(std::min(latest.size(), runs_for_reobserved));
        log.add_reobserved(history.reobserved(latest, most_reobserved_steps), latest.size());
    }
    log.add_runs(runs, most_runs);
    print_answer(as_json, log.json, log.text.empty() ? "The store is empty.\n" : log.text.substr(1));
}

void print_run(const WholeRun& run, bool as_json) {
    const RunRecord& record = run.record;
    std::string text =
        printable(fmt::format("run {}  {}  {}  {}  {}", record.id, Log::title_of(record), to_the_second(record.time),
                              elapsed_micros(record.micros), verdict_text(record.status, record.reason))) +
        "\n";
    if (!record.message.empty()) text += printable(record.message) + "\n";
    Table table{{"line", "step", "input", "took", "outcome"}};
    const Json json = record_json(run);
    for (size_t index = 0; const StepRecord& step : run.steps) {
        const std::string file = json["steps"][index++].value("file", "");
        table.push_back({(file.empty() ? "" : file + ":") + std::to_string(step.line), step.description,
                         !step.sent   ? "unknown"
                         : *step.sent ? "sent"
                                      : "none",
                         elapsed_micros(step.micros),
                         verdict_text(step.status, step.reason) + (step.reobserved ? ", re-observed" : "")});
    }
    print_answer(as_json, json, text + table_text(table));
}

}  // namespace stillclick
