#pragma once

#include <span>
#include <vector>

#include "base/geometry.hpp"

namespace stillclick {

/// Pixels side by side in one row, from `begin` up to `end`.
struct Run {
    int y = 0;
    int begin = 0;
    int end = 0;
    int paper = -1;  ///< the paper that it is part of, or lies on

    int length() const { return end - begin; }
    Rect box() const { return {begin, y, length(), 1}; }
};

/// Calls `visit(upper, lower)` with the indices of each two runs in adjacent rows that share a column, or would if
/// they were `reach` longer. The runs are in reading order.
template <class Visit>
void for_each_contact(std::span<const Run> runs, int reach, Visit visit) {
    int first = 0;
    for (int lower = 0; lower < std::ssize(runs); ++lower) {
        const Run& run = runs[lower];
        const int above = run.y - 1;
        while (runs[first].y < above || (runs[first].y == above && runs[first].end + reach <= run.begin)) ++first;
        for (int upper = first; runs[upper].y == above && runs[upper].begin < run.end + reach; ++upper) {
            visit(upper, lower);
        }
    }
}

}  // namespace stillclick
