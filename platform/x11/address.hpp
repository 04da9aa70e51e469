#pragma once

#include <string>

namespace stillclick::x11 {

struct DisplayAddress {
    std::string name;    ///< such as ":1"
    std::string cookie;  ///< the bytes of an MIT-MAGIC-COOKIE-1; if empty, the user's authority file is used
};

}  // namespace stillclick::x11
