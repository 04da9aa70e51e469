#pragma once

#include <filesystem>
#include <set>

#include "schema/pattern.hpp"

namespace stillclick {

struct DataRow {
    int number = 0;  ///< as a spreadsheet shows it
    Variables values;
};

/// Reads a CSV file whose headings name some of these variables; other columns are left out. Throws UsageError, which
/// quotes no value, since one may be secret.
std::vector<DataRow> read_data(const std::filesystem::path& file, const std::set<std::string>& variables);

}  // namespace stillclick
