#include "report/html.hpp"

#include "schema/errors.hpp"

namespace stillclick {

void check_report_folder(const std::filesystem::path& /*folder*/) {}

std::filesystem::path write_html_report(const std::filesystem::path& /*folder*/, const std::filesystem::path& /*store*/,
                                        const std::vector<ReportedRun>& /*runs*/) {
    throw UsageError("this build cannot write an HTML report yet");
}

}  // namespace stillclick
