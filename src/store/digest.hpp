#pragma once

#include <array>
#include <string>

#include "store/database.hpp"

namespace stillclick {

using Digest = std::array<unsigned char, 32>;

Digest sha256(std::string_view bytes);
std::string hexadecimal(const Digest& digest);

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
