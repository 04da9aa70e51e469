#include "evidence/report/line_diff.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

namespace stillclick {
namespace {

using TextLines = std::vector<std::string_view>;

TextLines lines_with_ends(std::string_view text) {
    TextLines lines;
    for (; !text.empty(); text.remove_prefix(lines.back().size())) {
        lines.push_back(text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1));
    }
    return lines;
}

/// Myers's search. Round d holds, for each number of removals among d changes, how far into `from` that gets.
using SearchRounds = std::vector<std::vector<ptrdiff_t>>;

bool ends_with_addition(const std::vector<ptrdiff_t>& previous, ptrdiff_t removals) {
    return removals == 0 || (removals < std::ssize(previous) && previous[removals - 1] < previous[removals]);
}

std::vector<DiffLine> retrace(const SearchRounds& rounds, ptrdiff_t removals, const TextLines& from,
                              const TextLines& to) {
    std::vector<DiffLine> lines;
    ptrdiff_t x = std::ssize(from);
    ptrdiff_t y = std::ssize(to);
    const auto keep_back_to = [&](ptrdiff_t start) {
        for (; x > start; --y) lines.push_back({' ', from[--x]});
    };
    for (const auto& previous : std::views::reverse(rounds)) {
        const bool added = ends_with_addition(previous, removals);
        keep_back_to(added ? previous[removals] : previous[--removals] + 1);
        lines.push_back(added ? DiffLine{'+', to[--y]} : DiffLine{'-', from[--x]});
    }
    keep_back_to(0);
    std::ranges::reverse(lines);
    return lines;
}

/// `12,3`, where a range without lines is placed after the line before it.
std::string hunk_range(ptrdiff_t lines_before, ptrdiff_t count) {
    return fmt::format("{},{}", lines_before + (count > 0 ? 1 : 0), count);
}

}  // namespace

std::vector<DiffLine> diff_lines(std::string_view from_text, std::string_view to_text) {
    constexpr ptrdiff_t most_changes = 4000;  // memory grows with its square
    const TextLines from = lines_with_ends(from_text);
    const TextLines to = lines_with_ends(to_text);
    SearchRounds rounds;
    for (ptrdiff_t changes = 0; changes <= most_changes; ++changes) {
        std::vector<ptrdiff_t> round;
        for (ptrdiff_t removals = 0; removals <= changes; ++removals) {
            ptrdiff_t x = 0;
            if (changes > 0) {
                const auto& previous = rounds.back();
                x = ends_with_addition(previous, removals) ? previous[removals] : previous[removals - 1] + 1;
            }
            ptrdiff_t y = x + changes - 2 * removals;
            for (; x < std::ssize(from) && y < std::ssize(to) && from[x] == to[y]; ++y) ++x;
            if (x == std::ssize(from) && y == std::ssize(to)) return retrace(rounds, removals, from, to);
            round.push_back(x);
        }
        rounds.push_back(std::move(round));
    }
    std::vector<DiffLine> lines;
    lines.reserve(from.size() + to.size());
    for (const std::string_view line : from) lines.push_back({'-', line});
    for (const std::string_view line : to) lines.push_back({'+', line});
    return lines;
}

std::string unified_diff(const std::vector<DiffLine>& lines, std::string_view from_name, std::string_view to_name) {
    constexpr ptrdiff_t context = 3;
    const auto is_change = [](const DiffLine& line) { return line.sign != ' '; };
    const auto is_shown = [&](ptrdiff_t index) {
        return std::any_of(lines.begin() + std::max<ptrdiff_t>(index - context, 0),
                           lines.begin() + std::min(index + context + 1, std::ssize(lines)), is_change);
    };
    std::string hunks;
    ptrdiff_t from_line = 0;
    ptrdiff_t to_line = 0;
    for (ptrdiff_t index = 0; index < std::ssize(lines); ++index, ++from_line, ++to_line) {
        const ptrdiff_t from_start = from_line;
        const ptrdiff_t to_start = to_line;
        std::string body;
        for (; index < std::ssize(lines) && is_shown(index); ++index) {
            const auto& [sign, text] = lines[index];
            from_line += sign != '+' ? 1 : 0;
            to_line += sign != '-' ? 1 : 0;
            body += fmt::format("{}{}{}", sign, text, text.ends_with('\n') ? "" : "\n\\ No newline at end of file\n");
        }
        if (body.empty()) continue;
        hunks += fmt::format("@@ -{} +{} @@\n{}", hunk_range(from_start, from_line - from_start),
                             hunk_range(to_start, to_line - to_start), body);
    }
    return hunks.empty() ? "" : fmt::format("--- {}\n+++ {}\n{}", from_name, to_name, hunks);
}

}  // namespace stillclick
