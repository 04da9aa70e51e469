#pragma once

namespace stillclick {

/// The files of report/page as one page, which the build embeds.
extern const char* const report_page;

}  // namespace stillclick
