#include "app/runner/reports.hpp"

#include <fmt/core.h>

#include "evidence/report/json.hpp"
#include "evidence/report/junit.hpp"

namespace stillclick {
namespace fs = std::filesystem;
namespace {

struct ReportFile {
    std::string_view option;
    std::string path;
    std::string_view extension;
    char first;  ///< of its content
    std::string (*content)(const std::vector<RunResult>&);

    /// Whether writing here would destroy something else, as `run --json a.yaml b.yaml` would.
    bool is_precious() const {
        if (has_script_ending(path)) return true;
        if (!fs::is_regular_file(path)) return false;
        const std::string old = read_file(path).value_or("");
        return !old.empty() && !old.starts_with(first) && fs::path(path).extension() != extension;
    }
};

std::vector<ReportFile> files_of(const Reports& reports) {
    std::vector<ReportFile> files;
    if (reports.json) files.push_back({"--json", *reports.json, ".json", '{', json_report});
    if (reports.junit) files.push_back({"--junit", *reports.junit, ".xml", '<', junit_report});
    return files;
}

void remove_old_attachments(const fs::path& folder) {
    std::error_code ignored;
    for (const auto& entry : fs::directory_iterator(folder, ignored)) {
        if (entry.path().filename().string().starts_with("failure-") && entry.path().extension() == ".png") {
            fs::remove(entry, ignored);
        }
    }
}

}  // namespace

void Reports::begin() const {
    if (json && json == junit) throw UsageError("--json and --junit need a file each");
    if (html) check_report_folder(*html);
    for (const ReportFile& file : files_of(*this)) {
        if (file.is_precious()) {
            throw UsageError(fmt::format("{} would overwrite {}, which is no report", file.option, file.path));
        }
        if (!fs::is_other(file.path)) write_file(file.path, file.content({{.message = "the run has not ended"}}));
    }
    remove_old_attachments(attachments());
}

fs::path Reports::attachments() const {
    if (!junit || fs::is_other(*junit)) return {};
    // GitLab takes only a path from the checkout.
    const fs::path folder = fs::path(*junit).replace_extension(".attachments");
    const fs::path near = fs::proximate(folder);
    return stays_inside(near) ? near : folder;
}

void Reports::write(const std::vector<RunResult>& runs) const {
    std::exception_ptr problem;
    for (const ReportFile& file : files_of(*this)) {
        try {
            if (!file.is_precious()) write_file(file.path, file.content(runs));
        } catch (const std::exception&) {
            problem = std::current_exception();
        }
    }
    if (problem) std::rethrow_exception(problem);
}

}  // namespace stillclick
