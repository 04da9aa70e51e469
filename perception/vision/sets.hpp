#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

namespace stillclick {

/// Disjoint sets of the numbers below a count. Each set is named by its smallest member.
class Sets {
public:
    explicit Sets(size_t count) : parents_(count) { std::iota(parents_.begin(), parents_.end(), 0); }

    int find(int member) {
        while (parents_[member] != member) member = parents_[member] = parents_[parents_[member]];
        return member;
    }

    void join(int a, int b) {
        a = find(a);
        b = find(b);
        parents_[std::max(a, b)] = std::min(a, b);
    }

    /// For each member the number of its set, counting the sets from 0 in the order of their first members.
    std::vector<int> numbered() && {
        int sets = 0;
        for (int member = 0; int& parent : parents_) parent = parent == member++ ? sets++ : parents_[parent];
        return std::move(parents_);
    }

private:
    std::vector<int> parents_;
};

}  // namespace stillclick
