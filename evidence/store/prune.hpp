#pragma once

#include "evidence/store/database.hpp"

namespace stillclick {

/// A run goes only if each rule that is given lets it. One that is going on stays, as do all versions.
struct PruneRules {
    std::optional<std::chrono::seconds> older_than;
    std::optional<int64_t> keep;  ///< the latest runs of each script
    bool dry_run = false;
};

struct Pruning {
    int64_t runs = 0;
    int64_t freed_bytes = 0;
};

/// Removes runs with the evidence that they alone use, says so in the chain, and shrinks the file.
Pruning prune_store(Database& store, const PruneRules& rules);

}  // namespace stillclick
