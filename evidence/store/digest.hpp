#pragma once

#include <array>
#include <string>

#include "evidence/store/database.hpp"

namespace stillclick {

using Digest = std::array<unsigned char, 32>;

Digest sha256(std::string_view bytes);
std::string hexadecimal(const Digest& digest);
/// Whether a column holds this digest.
bool is_digest(const SqlValue& stored, const Digest& digest);
/// Whether this could be the start of a digest in hexadecimal: eight digits or more.
bool is_hash_prefix(std::string_view text);

std::string base64(std::string_view bytes);

/// The SHA-256 of a list of values, spelled so that no two lists give the same bytes.
class Digester {
public:
    Digester& add(Database::Parameters values);
    /// Each column of each row.
    Digester& add(Rows rows);
    Digest digest() const { return sha256(spelled_); }

private:
    void spell(const SqlValue& value);

    std::string spelled_;
};

}  // namespace stillclick
