// The commands that read a store's history, or bring some of it back.

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "app/cli/store_command.hpp"
#include "app/runner/library.hpp"
#include "app/runner/script_writer.hpp"
#include "base/log.hpp"
#include "evidence/report/diff.hpp"
#include "evidence/report/html.hpp"
#include "evidence/report/log.hpp"
#include "evidence/report/records.hpp"

namespace stillclick {
namespace {

class ReportCommand : public StoreCommand {
public:
    Help help() const override { return {"report", "Write the HTML report of earlier runs", "stillclick report 12"}; }

    std::vector<Option> options() override {
        return with_shared(
            {{"RUN", "", "Numbers of runs, or scripts for their latest (the latest run)", &runs_, "", true},
             {"--report", "DIR", "Where to write index.html (stillclick-report)", &folder_, "-o"}});
    }

    Ending run() override {
        History history(store_file());
        if (runs_.empty()) runs_.emplace_back();
        std::vector<ReportedRun> runs;
        runs.reserve(runs_.size());
        for (const std::string& each : runs_) runs.push_back({history.run(each)});
        const std::string index =
            write_html_report(folder_.value_or("stillclick-report"), store_file(), runs).generic_string();
        print_answer(as_json(), {{"report", index}}, fmt::format("Wrote {}\n", index));
        return Ending::passed;
    }

private:
    std::vector<std::string> runs_;
    std::optional<std::string> folder_;
};

class LogCommand : public StoreCommand {
public:
    Help help() const override { return {"log", "List versions and runs, and how they went", "stillclick log flow"}; }

    std::vector<Option> options() override {
        return with_shared({{"SCRIPT", "", "One script (all)", &script_, "", true},
                            {"--max-count", "N", "How many runs to list (20)", &most_, "-n"}});
    }

    Ending run() override {
        const int64_t most = parse_count("--max-count", most_.value_or("20"));
        History history(store_file());
        print_log(history, script_ ? history.version(*script_).script : "", most, as_json());
        return Ending::passed;
    }

private:
    std::optional<std::string> script_, most_;
};

class ShowCommand : public StoreCommand {
public:
    Help help() const override { return {"show", "Print a version of a script, or a run", "stillclick show flow@2"}; }

    std::vector<Option> options() override {
        return with_shared({{"WHAT", "", "A version such as flow@2, or the number of a run", &what_}});
    }

    Ending run() override {
        History history(store_file());
        if (History::is_run_number(*what_)) {
            print_run(history.whole_run(history.run(*what_)), as_json());
            return Ending::passed;
        }
        const auto [version, text, files] = history.content(history.version(*what_));
        auto json = record_json(version);
        json.update({{"text", text}, {"files", nlohmann::ordered_json::array()}});
        for (const auto& [name, bytes] : files) json["files"].push_back({{"file", name}, {"bytes", bytes.size()}});
        print_answer(as_json(), json, text);
        return Ending::passed;
    }

private:
    std::optional<std::string> what_;
};

class DiffCommand : public StoreCommand {
public:
    Help help() const override {
        return {"diff", "Show how a script and its pictures changed", "stillclick diff flow@1 flow@2"};
    }

    std::vector<Option> options() override {
        return with_shared({{"FROM", "", "A version such as flow@1, or a script for its latest", &from_},
                            {"TO", "", "Another version, or a file (the script's own)", &to_, "", true},
                            {"--exit-code", "", "Exit with 1 if they differ", &exit_code_}});
    }

    Ending run() override {
        History history(store_file());
        Library library(store_file());
        const Version version = history.version(*from_);
        const DiffSide from = stored_side(history, version);
        const std::string later = to_.value_or(std::filesystem::proximate(history.store().path_of(version)).string());
        const DiffSide to = !to_ || std::filesystem::is_regular_file(later)
                                ? side_on_disk(library, later, from)
                                : stored_side(history, history.version(later));
        const auto keep = [&](const Image& drawing) { return library.exhibit("diff", drawing); };
        return print_diff(from, to, keep, as_json()) && exit_code_ ? Ending::failed : Ending::passed;
    }

private:
    static DiffSide stored_side(History& history, const Version& version) {
        VersionContent content = history.content(version);
        return {reference_to(version), std::move(content.text), std::move(content.files)};
    }

    static DiffSide side_on_disk(Library& library, const std::string& path, const DiffSide& other) try {
        Source source = library.load(path);
        return {path, std::move(source.text), std::move(source.files)};
    } catch (const UsageError&) {  // a script that is broken or gone does not say which files are its own
        DiffSide side{path, read_file(path).value_or("")};
        for (const auto& [name, unused] : other.files) {
            if (auto bytes = FolderPictures(path).read(name)) side.files.emplace(name, std::move(*bytes));
        }
        return side;
    }

    std::optional<std::string> from_, to_;
    bool exit_code_ = false;
};

class RestoreCommand : public StoreCommand {
public:
    Help help() const override {
        return {"restore", "Bring back a version of a script, with its pictures", "stillclick restore flow@2"};
    }

    std::vector<Option> options() override {
        return with_shared({{"VERSION", "", "A version such as flow@2, or a script for its latest", &version_},
                            {"--to", "FILE", "Write it here and not where it was", &to_}});
    }

    Ending run() override {
        if (to_ && !has_script_ending(*to_)) throw UsageError("--to takes the name of a .yaml file");
        History history(store_file());
        const auto [version, text, files] = history.content(history.version(*version_));
        const std::string path = to_.value_or(std::filesystem::proximate(history.store().path_of(version)).string());
        ScriptWriter writer(history.store(), path);
        writer.write(text, files);
        try {
            writer.finish();
        } catch (const UsageError& error) {
            log::warning("that version is not a valid script: {}", error.what());
        }
        const std::optional<Version>& replaced = writer.replaced();
        auto json = record_json(version);
        json.update({{"path", path}, {"replaced", replaced ? record_json(*replaced) : nullptr}});
        const bool kept = replaced && replaced != version;
        print_answer(as_json(), json,
                     fmt::format("Restored {} to {}{}\n", reference_to(version), path,
                                 kept ? "; what was there is " + reference_to(*replaced) : ""));
        return Ending::passed;
    }

private:
    std::optional<std::string> version_, to_;
};

}  // namespace

std::unique_ptr<Command> report_command() { return std::make_unique<ReportCommand>(); }
std::unique_ptr<Command> log_command() { return std::make_unique<LogCommand>(); }
std::unique_ptr<Command> show_command() { return std::make_unique<ShowCommand>(); }
std::unique_ptr<Command> diff_command() { return std::make_unique<DiffCommand>(); }
std::unique_ptr<Command> restore_command() { return std::make_unique<RestoreCommand>(); }

}  // namespace stillclick
