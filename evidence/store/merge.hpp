#pragma once

#include "evidence/store/database.hpp"

#include <string>
#include <vector>

namespace stillclick {

/// What was new to the store.
struct Merging {
    int64_t versions = 0;
    int64_t runs = 0;
    std::vector<std::string> done_twice;  ///< the `once` keys whose work each of the two did for itself
};

/// Copies what the store lacks of another, the shard, all of it or none. The shard's entries keep their links, and a
/// new entry names its head, so a head that was kept from either store is still in the chain. Throws UsageError if the
/// shard does not verify, has a run going on, or tells of a run differently.
Merging merge_store(Database& store, Database& shard);

}  // namespace stillclick
