#include "evidence/store/digest.hpp"

#include <fmt/format.h>
#include <openssl/evp.h>

#include <algorithm>

#include "base/overloaded.hpp"

namespace stillclick {

Digest sha256(std::string_view bytes) {
    // Fetching the algorithm costs more than hashing a small record.
    static const EVP_MD* const algorithm = EVP_MD_fetch(nullptr, "SHA256", nullptr);
    Digest digest{};
    if (EVP_Digest(bytes.data(), bytes.size(), digest.data(), nullptr, algorithm, nullptr) != 1) {
        throw MachineError("OpenSSL cannot compute SHA-256");
    }
    return digest;
}

std::string hexadecimal(const Digest& digest) { return fmt::format("{:02x}", fmt::join(digest, "")); }

bool is_digest(const SqlValue& stored, const Digest& digest) {
    const auto* bytes = std::get_if<Bytes>(&stored);
    return bytes != nullptr && std::ranges::equal(*bytes, digest);
}

bool is_hash_prefix(std::string_view text) {
    constexpr size_t shortest = 8;
    return text.size() >= shortest && text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

std::string base64(std::string_view bytes) {
    std::string text((bytes.size() + 2) / 3 * 4, '\0');
    EVP_EncodeBlock(reinterpret_cast<unsigned char*>(text.data()), reinterpret_cast<const unsigned char*>(bytes.data()),
                    static_cast<int>(bytes.size()));
    return text;
}

Digester& Digester::add(Database::Parameters values) {
    for (const SqlValue& value : values) spell(value);
    return *this;
}

Digester& Digester::add(Rows rows) {
    while (rows.next()) {
        for (const SqlValue& value : rows.values()) spell(value);
    }
    return *this;
}

void Digester::spell(const SqlValue& value) {
    const auto counted = [&](char type, std::string_view bytes) {
        spelled_.append(1, type).append(std::to_string(bytes.size())).append(1, ':').append(bytes);
    };
    std::visit(Overloaded{
                   [&](std::monostate) { counted('n', ""); },
                   [&](int64_t number) { counted('i', std::to_string(number)); },
                   [&](std::string_view text) { counted('t', text); },
                   [&](Bytes bytes) { counted('b', {reinterpret_cast<const char*>(bytes.data()), bytes.size()}); },
               },
               value);
}

}  // namespace stillclick
