#pragma once

#include "store/database.hpp"
#include "store/store.hpp"

namespace stillclick {

/// How a person names a version: `script@number`, `script@hash` or `hash`.
struct VersionReference {
    std::string script;
    std::string version;

    static std::optional<VersionReference> parse(std::string_view text);
};

Version save_version(Database& store, const std::string& script, std::string_view text, const Files& files);

/// `here` is what the store calls the reference's script if that is a path from the working folder. Such a script
/// wins; failing that, any whose path ends in the same way will do. Throws UsageError.
StoredScript load_version(Database& store, const VersionReference& reference, const std::string& here);

}  // namespace stillclick
