#pragma once

#include "evidence/store/digest.hpp"

namespace stillclick {

// Bytes are kept once, compressed, under their SHA-256.

std::optional<int64_t> find_blob(Database& database, const Digest& hash);

/// Gives the id of the bytes, which are added if they are new. The caller holds a transaction.
int64_t save_blob(Database& database, std::string_view bytes);

/// Throws DamagedDatabase unless the bytes are there and match their hash.
std::string load_blob(Database& database, int64_t id);

}  // namespace stillclick
