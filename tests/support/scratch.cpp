#include "support/scratch.hpp"

#include <cerrno>
#include <cstdlib>
#include <system_error>

namespace stillclick::testing {

Scratch::Scratch() {
    std::string name = std::filesystem::temp_directory_path() / "scratch-XXXXXX";
    if (mkdtemp(name.data()) == nullptr) throw std::system_error(errno, std::generic_category(), name);
    path_ = name;
}

Scratch::~Scratch() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

}  // namespace stillclick::testing
