#pragma once

#include "evidence/store/store.hpp"

namespace stillclick {

/// Replaces a script on disk, and loses nothing: what was there goes into the store first.
class ScriptWriter {
public:
    ScriptWriter(const Store& store, std::filesystem::path path) : store_(store), path_(std::move(path)) {}

    /// Writes the files and then the text, so that whenever this process dies, the script has all that it needs.
    void write(const std::string& text, const Files& files);

    /// Adds what was written to the store, and removes the pictures that it does not need.
    Version finish();

    /// The version that holds what was on disk before, if anything was.
    const std::optional<Version>& replaced() const { return replaced_; }

private:
    void keep_old(const std::optional<std::string>& text, const Files& incoming);

    const Store& store_;
    std::filesystem::path path_;
    std::optional<std::string> written_;
    std::optional<Version> replaced_;
    std::map<std::string, size_t> removable_;  ///< a hash of the content of each file that was kept or written
};

}  // namespace stillclick
