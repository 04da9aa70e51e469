#pragma once

#include <cstddef>

/// The limits that docs/scripts.md states.
namespace stillclick::limits {

constexpr size_t script_bytes = size_t{2} << 20;  ///< and as much again that aliases repeat
constexpr size_t nesting = 32;
constexpr int count = 10'000;  ///< of key presses, wheel notches or twins
constexpr size_t flow_depth = 16;
constexpr size_t steps = 1'000'000;  ///< with every sub-flow and repeat written out
constexpr size_t file_bytes = size_t{64} << 20;
constexpr size_t picture_side = 16'384;
constexpr size_t picture_pixels = 64'000'000;

}  // namespace stillclick::limits
