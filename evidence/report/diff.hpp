#pragma once

#include <functional>

#include "schema/pictures.hpp"

namespace stillclick {

struct DiffSide {
    std::string name;
    std::string text;
    Files files;
};

/// Keeps a drawing of how a picture changed, and says where.
using KeepDrawing = std::function<std::string(const Image&)>;

/// Prints how the text and the files of a script changed, and gives whether they did.
bool print_diff(const DiffSide& from, const DiffSide& to, const KeepDrawing& keep, bool as_json);

}  // namespace stillclick
