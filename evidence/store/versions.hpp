#pragma once

#include "evidence/store/database.hpp"
#include "evidence/store/store.hpp"

namespace stillclick {

/// How a person names a version: `script@number`, `script@hash` or `hash`.
struct VersionReference {
    std::string script;
    std::string version;

    static std::optional<VersionReference> parse(std::string_view text);
};

Version save_version(Database& store, const std::string& script, std::string_view text,
                     const std::set<std::string>& names, const Pictures& pictures);

// `here` is what the store calls the script if its name is a path from the working folder. Such a script wins; failing
// that, any whose path ends in the same way will do. These throw UsageError.
std::string find_script(Database& store, const std::string& name, const std::string& here);
Version find_version(Database& store, const VersionReference& reference, const std::string& here);

struct VersionIndex {
    std::string text;
    std::map<std::string, int64_t> blobs;  ///< by file name
};

struct VersionContent {
    Version version;
    std::string text;
    Files files;
};

// These throw DamagedDatabase unless what they give matches the version's hash.
VersionIndex index_version(Database& store, const Version& version);
VersionContent load_version(Database& store, const Version& version);

}  // namespace stillclick
