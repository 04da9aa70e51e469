#pragma once

#include "evidence/store/digest.hpp"

namespace stillclick {

// The digest of a record covers what the tables hold of it, and no id or number that is local to one store. It thus
// stays the same wherever the record is copied to.

Digest version_digest(std::string_view script, std::string_view hash);
/// Covers the step's pictures and detail.
Digest step_digest(Database& database, int64_t run, int64_t number);
Digest beginning_digest(std::string_view uid, const Digest& version);
/// Covers the run's outcome and the digests of its steps.
Digest ending_digest(Database& database, int64_t run);
/// Covers the links of the entries whose records a pruning removed.
Digest pruning_digest(Database& database, int64_t pruning);
Digest link_digest(const SqlValue& parent, const SqlValue& time, const SqlValue& kind, const SqlValue& subject);

/// An empty chain has none.
using Link = std::optional<Digest>;

Link last_link(Database& database);
/// The last link in hexadecimal, or nothing.
std::string chain_head(Database& database);

/// Adds an entry after the head, or after another link, and gives its id. The caller holds a transaction.
int64_t extend_chain(Database& database, std::string_view kind, const Digest& subject);
int64_t extend_chain(Database& database, std::string_view kind, const Digest& subject, const Link& after);

}  // namespace stillclick
