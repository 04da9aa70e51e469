#include "schema/data.hpp"

#include <csv.h>
#include <fmt/format.h>

#include <algorithm>

#include "base/log.hpp"
#include "base/text.hpp"
#include "schema/files.hpp"
#include "schema/yaml/node.hpp"

namespace stillclick {
namespace {

constexpr size_t most_data_bytes = size_t{8} << 20;
constexpr size_t most_data_rows = 100'000;
/// How far down the headings are looked for, below a title and notes.
constexpr size_t heading_reach = 20;

using Cells = std::vector<std::string>;

struct Dialect {
    char separator = ',';
    bool padded = false;  ///< blanks around a cell are not part of it
};

struct Sheet {
    std::vector<Cells> rows;
    Cells unfinished;
    bool whole = true;  ///< or else a quote is out of place in the next row
};

/// It stops soon after `most` rows.
Sheet split_cells(std::string_view text, Dialect dialect, size_t most) {
    const auto cell = [](void* bytes, size_t size, void* into) {
        static_cast<Sheet*>(into)->unfinished.emplace_back(std::string_view(static_cast<char*>(bytes), size));
    };
    const auto row = [](int /*ending*/, void* into) {
        auto& sheet = *static_cast<Sheet*>(into);
        sheet.rows.push_back(std::move(sheet.unfinished));
        sheet.unfinished.clear();
    };
    csv_parser parser{};
    csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL);
    const std::unique_ptr<csv_parser, decltype(&csv_free)> owner(&parser, csv_free);
    csv_set_delim(&parser, dialect.separator);
    csv_set_blk_size(&parser, text.size() + 1);
    if (!dialect.padded) csv_set_space_func(&parser, [](unsigned char /*byte*/) { return 0; });
    Sheet sheet;
    while (sheet.whole && !text.empty() && sheet.rows.size() <= most) {
        const std::string_view part = text.substr(0, 4096);
        sheet.whole = csv_parse(&parser, part.data(), part.size(), cell, row, &sheet) == part.size();
        text.remove_prefix(part.size());
    }
    if (sheet.whole && text.empty()) sheet.whole = csv_fini(&parser, cell, row, &sheet) == 0;
    return sheet;
}

/// The heading "First name" stands for FIRST_NAME.
std::string heading_key(std::string_view heading) {
    std::string key = lowered(normalised(heading));
    std::ranges::replace_if(key, [](char sign) { return sign == ' ' || sign == '-'; }, '_');
    return key;
}

bool is_blank_cell(const std::string& cell) { return normalised(cell).empty(); }

struct Headings {
    Dialect dialect;
    size_t row = 0;
    Cells cells;
    std::multimap<std::string, size_t> columns;  ///< by variable
};

Headings headings_in(Dialect dialect, size_t row, const Cells& cells, const std::set<std::string>& variables) {
    std::multimap<std::string, std::string> named;
    for (const std::string& name : variables) named.emplace(heading_key(name), name);
    Headings headings{dialect, row, cells};
    for (size_t column = 0; column < cells.size(); ++column) {
        for (auto [match, end] = named.equal_range(heading_key(cells[column])); match != end; ++match) {
            headings.columns.emplace(match->second, column);
        }
    }
    return headings;
}

/// The row and the separator that name the most variables. Spreadsheets choose the separator by their locale.
Headings find_headings(std::string_view text, const std::set<std::string>& variables) {
    Headings best;
    for (const char separator : {',', ';', '\t', '|'}) {
        const Sheet sheet = split_cells(text, {separator, true}, heading_reach);
        for (size_t row = 0; row < std::min(sheet.rows.size(), heading_reach); ++row) {
            Headings tried = headings_in({separator}, row, sheet.rows[row], variables);
            if (tried.columns.size() > best.columns.size()) best = std::move(tried);
        }
    }
    // Blanks belong to a value, unless the headings are set off by them too.
    const Sheet exact = split_cells(text, best.dialect, heading_reach);
    best.dialect.padded = best.row >= exact.rows.size() || exact.rows[best.row] != best.cells;
    return best;
}

class DataFile {
public:
    DataFile(const std::filesystem::path& file, const std::set<std::string>& variables) : name_(file.string()) {
        const auto bytes = read_file(file, most_data_bytes);
        if (!bytes) throw UsageError("there is no data file " + name_);
        text_ = yaml::unified(*bytes);
        if (text_.find('\0') != std::string::npos || to_utf8(to_utf32(text_)) != text_) {
            throw UsageError(name_ + " is not UTF-8 text; save it as \"CSV UTF-8\"");
        }
        headings_ = find_headings(text_, variables);
        check_headings(variables);
    }

    std::vector<DataRow> rows() const {
        const Sheet sheet = split_cells(text_, headings_.dialect, most_data_rows);
        if (sheet.rows.size() > most_data_rows) {
            throw UsageError(fmt::format("{} has more than the limit of {} rows", name_, most_data_rows));
        }
        if (!sheet.whole) {
            refuse(sheet.rows.size(), "has a stray quote; put the whole cell in quotes, and double those within it");
        }
        std::vector<DataRow> found;
        for (size_t row = headings_.row + 1; row < sheet.rows.size(); ++row) {
            const Cells& cells = sheet.rows[row];
            if (std::ranges::all_of(cells, is_blank_cell) || cells == headings_.cells) continue;
            found.push_back({static_cast<int>(row + 1), values_in(row, cells)});
        }
        if (found.empty()) refuse(headings_.row, "holds the headings, and no row follows, so nothing would be tested");
        return found;
    }

private:
    [[noreturn]] void refuse(size_t row, std::string_view problem) const {
        throw UsageError(fmt::format("{}: row {} {}", name_, row + 1, problem));
    }

    void check_headings(const std::set<std::string>& variables) const {
        if (headings_.columns.empty()) {
            throw UsageError(fmt::format("{} has no heading that names a variable of the script, which uses: {}", name_,
                                         variables.empty() ? "none" : fmt::format("{}", fmt::join(variables, ", "))));
        }
        for (const std::string& name : variables) {
            const size_t count = headings_.columns.count(name);
            if (count > 1)
                refuse(headings_.row, fmt::format("has {} headings for {}; rename all but one", count, name));
            if (count == 0) warn_of_slip(name);
        }
    }

    /// A default in the script would otherwise hide it.
    void warn_of_slip(const std::string& name) const {
        const std::string advice = did_you_mean(name, {headings_.cells.begin(), headings_.cells.end()});
        if (!advice.empty()) log::warning("{} has no column {}{}", name_, name, advice);
    }

    Variables values_in(size_t row, const Cells& cells) const {
        const auto width = static_cast<ptrdiff_t>(std::min(headings_.cells.size(), cells.size()));
        if (!std::all_of(cells.begin() + width, cells.end(), is_blank_cell)) {
            refuse(row, fmt::format("has more cells than there are headings; put a value with '{}' in quotes",
                                    headings_.dialect.separator));
        }
        Variables values;
        for (const auto& [name, column] : headings_.columns) {
            if (column >= cells.size()) {
                refuse(row, fmt::format("has no cell for {}; remove the row, or end it with '{}' for each empty cell",
                                        name, headings_.dialect.separator));
            }
            values[name] = cells[column];
        }
        return values;
    }

    std::string name_;
    std::string text_;
    Headings headings_;
};

}  // namespace

std::vector<DataRow> read_data(const std::filesystem::path& file, const std::set<std::string>& variables) {
    return DataFile(file, variables).rows();
}

}  // namespace stillclick
