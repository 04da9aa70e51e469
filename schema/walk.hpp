#pragma once

#include <functional>

#include "schema/script.hpp"

namespace stillclick {

/// What to do for each of the things that a script refers to. Any may be left out. Of a sub-flow in another file,
/// only the variables are visited.
struct Walker {
    std::function<void(const std::string& name)> variable;  ///< unless an argument or an earlier `read` sets it
    std::function<void(const Picture&)> image;
    std::function<void(const LooksLike&)> baseline;
    std::function<void(const Step&)> step;  ///< before its parts; those that dismiss interruptions too
};

void walk(const Script& script, const Walker& walker);

}  // namespace stillclick
