#pragma once

#include <atomic>
#include <filesystem>
#include <string_view>

#include "platform/posix/helper.hpp"
#include "platform/posix/shared.hpp"

namespace stillclick::posix {

/// A new folder, TMPDIR/stillclick-<6 digits>, that only this user can enter. It is removed after any ending.
/// Under a TMPDIR that is too long for the names of sockets, it is in /tmp.
class PrivateFolder {
public:
    /// If `documents` is given, move_documents() first takes there what is left in `home`; should that fail, the folder
    /// stays.
    explicit PrivateFolder(const std::filesystem::path& documents = {});

    const std::filesystem::path& path() const { return path_; }
    /// For programs that write in the folder, which then stays until they are gone.
    int hold() const { return removal_->hold(); }
    /// Writes a file, with the folders that lead to it, and returns its path.
    std::filesystem::path write(const std::filesystem::path& name, std::string_view content) const;

private:
    std::filesystem::path path_;
    Shared<std::atomic<bool>> is_anothers_;
    std::optional<LastWill> removal_;
};

/// Moves the files of a home folder that are not hidden, never over another file. False if there were none.
bool move_documents(const std::filesystem::path& home, const std::filesystem::path& destination);

}  // namespace stillclick::posix
