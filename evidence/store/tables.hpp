#pragma once

#include "evidence/store/database.hpp"

namespace stillclick {

/// Gives an empty database the store's tables. One of another program or of a newer format is refused untouched.
void prepare_tables(Database& database);

}  // namespace stillclick
