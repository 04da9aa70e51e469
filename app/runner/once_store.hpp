#pragma once

#include "app/runner/library.hpp"

namespace stillclick {

/// Throws UsageError if the script has a `once`, and a run from its own folder would find another store than this,
/// which may know of work that this one does not.
void check_store_for_once(const Source& source, const std::filesystem::path& store);

}  // namespace stillclick
