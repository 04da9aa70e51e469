#include "base/sync.hpp"
#include <fcntl.h>
#include <io.h>
#include <cerrno>
#include <system_error>

namespace stillclick {

void sync_file(const std::filesystem::path& path) {
    const int descriptor = _wopen(path.c_str(), _O_WRONLY | _O_BINARY | _O_NOINHERIT);
    if (descriptor < 0) throw std::system_error(errno, std::generic_category());
    const int error = _commit(descriptor) == 0 ? 0 : errno;
    _close(descriptor);
    if (error != 0) throw std::system_error(error, std::generic_category());
}

/// NTFS keeps a journal of its folders.
void sync_folder(const std::filesystem::path& /*path*/) {}

}  // namespace stillclick
