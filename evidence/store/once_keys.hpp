#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "schema/ledger.hpp"

namespace stillclick {

class Database;

// The `once` keys are the table `once_keys`, which is made when it is first needed. It refers to no run or version, so
// it outlives them.

/// `by` says in the table who wrote a row. The store, which must exist, is opened at the first use.
std::unique_ptr<Ledger> open_ledger(const std::filesystem::path& store, std::string by);

struct OnceKey {
    std::string key;
    std::string work;  ///< `done` or `unknown`
    std::string time;  ///< UTC
    std::string by;
};

/// The keys that are not open, in order.
std::vector<OnceKey> once_keys(const std::filesystem::path& store);

/// Adds the keys of another store. Where both have one, done wins over unknown, and unknown over open. Gives
/// the keys whose work both did, each for itself.
std::vector<std::string> merge_once_keys(Database& into, Database& from);

}  // namespace stillclick
