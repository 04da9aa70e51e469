#include "app/runner/reports.hpp"

#include <fmt/core.h>

#include <functional>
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

/// A report that cannot be written does not hold up the others.
class Attempts {
public:
    void make(const std::function<void()>& work) try { work(); } catch (const std::exception&) {
        if (!error_) error_ = std::current_exception();
    }

    void throw_any_error() const {
        if (error_) std::rethrow_exception(error_);
    }

private:
    std::exception_ptr error_;
};

void write_empty_page(const Reports& reports, const std::string& why) {
    if (reports.html) write_html_report(*reports.html, {}, {{.title = "stillclick run", .error = why}});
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
    }
    remove_old_attachments(attachments());
    const RunResult unfinished{.message = "the run has not ended"};
    Attempts attempts;
    for (const ReportFile& file : files_of(*this)) {
        attempts.make([&] {
            if (!fs::is_other(file.path)) write_or_empty_file(file.path, file.content({unfinished}));
        });
    }
    attempts.make([&] { write_empty_page(*this, unfinished.message); });
    attempts.throw_any_error();
}

fs::path Reports::attachments() const {
    if (!junit || fs::is_other(*junit)) return {};
    // GitLab takes only a path from the checkout.
    const fs::path folder = fs::path(*junit).replace_extension(".attachments");
    const fs::path near = fs::proximate(folder);
    return stays_inside(near) ? near : folder;
}

void Reports::write(const std::vector<RunResult>& runs) const {
    Attempts attempts;
    for (const ReportFile& file : files_of(*this)) {
        attempts.make([&] {
            if (!file.is_precious()) write_or_empty_file(file.path, file.content(runs));
        });
    }
    attempts.throw_any_error();
}

void Reports::write_broken(const std::vector<RunResult>& runs) const {
    Attempts attempts;
    attempts.make([&] { write(runs); });
    attempts.make([&] { write_empty_page(*this, runs.back().message); });
    attempts.throw_any_error();
}

}  // namespace stillclick
