#include "evidence/report/html.hpp"

#include <fmt/core.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "evidence/report/gallery.hpp"
#include "evidence/report/page.hpp"
#include "evidence/report/records.hpp"
#include "evidence/store/detail.hpp"
#include "schema/files.hpp"
#include "schema/flows.hpp"
#include "schema/walk.hpp"
#include "schema/yaml.hpp"

namespace stillclick {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::string_view page_signature = R"(<meta name="generator" content="stillclick">)";
constexpr std::string_view place_of_data = R"({"runs": []})";

/// The lower, the earlier in the report.
int urgency_of(std::string_view status) {
    return status == "failed" || status == "error" ? 0 : status == "passed" || status == "skipped" ? 2 : 1;
}

/// What a version of a script holds of its recording. A `flow` is one of its sub-flows or, if empty, the script itself.
class Recording {
public:
    explicit Recording(VersionContent content)
        : version_(std::move(content.version)), text_(std::move(content.text)), files_(std::move(content.files)) {
        try {
            const Script script = read_with_flows(text_, version_.script, files_);
            note_regions(script);
            for (const auto& [path, flow] : script.flows) note_regions({.steps = flow.steps});
        } catch (const UsageError&) {
            regions_.clear();  // a script that this release cannot read still has its text and pictures
        }
    }

    const Version& version() const { return version_; }

    std::string text_of(const std::string& flow) const {
        return flow.empty() ? text_ : files_.read(FlowFile{flow}.name()).value_or("");
    }

    /// The page's `Recorded`, or null.
    Json of_step(const std::string& flow, int line, const std::string& screenshot, Gallery& gallery) const {
        const auto png = FlowPictures(files_, flow).read(screenshot_file(screenshot));
        if (!png) return {};
        Json json{{"image", gallery.add_image(*png)}};
        if (const auto region = regions_.find({line, screenshot}); region != regions_.end()) {
            json["region"] = box_json(region->second);
        }
        return json;
    }

private:
    void note_regions(const Script& script) {
        walk(script, {.step = [&](const Step& step) {
                 if (step.region) regions_[{step.line, step.screenshot}] = *step.region;
             }});
    }

    Version version_;
    std::string text_;
    MemoryPictures files_;
    std::map<std::pair<int, std::string>, Rect> regions_;
};

/// Gathers the page's `ReportData`, which page/types.js describes.
class ReportData {
public:
    ReportData(std::filesystem::path store, Gallery& gallery) : store_(std::move(store)), gallery_(gallery) {}

    Json gather(const std::vector<ReportedRun>& runs) {
        std::multimap<int, std::pair<const ReportedRun*, std::optional<WholeRun>>> failures_first;
        for (const ReportedRun& run : runs) {
            auto whole = run.run ? std::optional(history().whole_run(*run.run)) : std::nullopt;
            const int urgency = urgency_of(whole ? whole->record.status : "error");
            failures_first.emplace(urgency, std::pair(&run, std::move(whole)));
        }
        for (const auto& [urgency, each] : failures_first) {
            const auto& [run, whole] = each;
            Json json = whole ? stored_run(*whole)
                              : Json{{"status", "error"}, {"message", run->error}, {"steps", Json::array()}};
            json["title"] = run->title.empty() && whole ? whole->record.version.script : run->title;
            data_["runs"].push_back(std::move(json));
        }
        data_["gallery"] = gallery_.finish();
        return std::move(data_);
    }

private:
    History& history() { return history_ ? *history_ : history_.emplace(store_); }

    const Recording& recording_of(const Version& version) {
        return recording_ && recording_->version() == version ? *recording_
                                                              : recording_.emplace(history().content(version));
    }

    Json stored_run(const WholeRun& run) {
        Json json = record_json(run);
        const Recording& recording = recording_of(run.record.version);
        for (size_t index = run.steps.size(); index-- > 0;) {  // a run fails at its end
            Json& step = json["steps"][index];
            for (const auto& [moment, at, picture] : run.steps[index].panes) {
                step[moment].push_back(
                    {{"x", at.x}, {"y", at.y}, {"picture", gallery_.add_picture(history().database(), picture)}});
            }
            const std::string flow = step.value("file", "");
            step["recorded"] = recording.of_step(flow, step["line"], step.value("screenshot", ""), gallery_);
            Json& text = data_["scripts"][run.record.version.hash][flow];
            if (text.is_null()) text = recording.text_of(flow);
        }
        return json;
    }

    std::filesystem::path store_;
    Gallery& gallery_;
    std::optional<History> history_;
    std::optional<Recording> recording_;
    Json data_{{"runs", Json::array()}, {"scripts", Json::object()}};
};

/// Within a script element, only `<` can begin markup.
std::string page_with(const Json& data) {
    const std::string_view page = report_page;
    const size_t place = page.find(place_of_data);
    std::string html(page.substr(0, place));
    for (const char byte : json_text(data)) byte == '<' ? html += "\\u003c" : html += byte;
    return html.append(page.substr(place + place_of_data.size()));
}

}  // namespace

void check_report_folder(const std::filesystem::path& folder) {
    if (folder.empty()) throw UsageError("the name of the report's folder is empty");
    std::error_code ignored;  // writing tells of it
    if (exists(folder, ignored) && !is_directory(folder, ignored)) {
        throw UsageError(fmt::format("the report needs a folder, and {} is a file", folder.string()));
    }
    const std::filesystem::path index = folder / "index.html";
    // An empty one is what a full disk leaves.
    if (exists(index, ignored) && file_size(index, ignored) != 0) {
        std::string start(512, '\0');
        if (is_regular_file(index, ignored)) std::ifstream(index).read(start.data(), std::ssize(start));
        if (start.find(page_signature) == std::string::npos) {
            throw UsageError(fmt::format("{} is no report of stillclick's; name another folder", index.string()));
        }
    }
}

std::filesystem::path write_html_report(const std::filesystem::path& folder, const std::filesystem::path& store,
                                        const std::vector<ReportedRun>& runs) {
    check_report_folder(folder);
    Gallery gallery(folder);
    std::filesystem::path index = folder / "index.html";
    write_or_empty_file(index, page_with(ReportData(store, gallery).gather(runs)));
    gallery.sweep();
    return index;
}

}  // namespace stillclick
