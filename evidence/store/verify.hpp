#pragma once

#include "evidence/store/database.hpp"

namespace stillclick {

struct Verification {
    std::optional<std::string> fault;  ///< names the first record that was changed, removed or reordered
    std::string head;
    int64_t versions = 0;
    int64_t runs = 0;
    int64_t steps = 0;
    int64_t pictures = 0;
};

/// Computes every digest anew. Each of `heads`, the start of a link that someone kept, must be in the chain.
Verification verify_store(Database& store, const std::vector<std::string>& heads = {});

}  // namespace stillclick
