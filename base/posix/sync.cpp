#include "base/sync.hpp"
#include <fcntl.h>
#include <unistd.h>
#include <cerrno>
#include <system_error>

namespace stillclick {
namespace {

/// Gives errno, or 0.
int sync_path(const std::filesystem::path& path) {
    const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return errno;
    const int error = fsync(descriptor) == 0 ? 0 : errno;
    close(descriptor);
    return error;
}

}  // namespace

void sync_file(const std::filesystem::path& path) {
    // A file system that cannot sync says so with EINVAL.
    if (const int error = sync_path(path); error != 0 && error != EINVAL)
        throw std::system_error(error, std::generic_category());
}

void sync_folder(const std::filesystem::path& path) { sync_path(path); }

}  // namespace stillclick
