#include "store/digest.hpp"

#include <fmt/format.h>
#include <openssl/evp.h>

#include "schema/overloaded.hpp"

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
