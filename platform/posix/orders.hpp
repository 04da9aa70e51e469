#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>
#include "platform/environment.hpp"

namespace stillclick::posix {

/// What a helper process is told. It takes the values in the order in which they were added.
class Orders {
public:
    Orders() = default;
    Orders(std::string bytes, std::vector<int> descriptors)
        : bytes_(std::move(bytes)), descriptors_(std::move(descriptors)) {}

    Orders& add(int64_t number);
    Orders& add(std::string_view text);
    Orders& add_words(const std::vector<std::string>& words);
    Orders& add_environment(const Environment& environment);
    /// The helper gets a copy, which it has until it ends. -1 stays -1.
    Orders& add_descriptor(int descriptor);

    int64_t number();
    std::string text();
    std::vector<std::string> words();
    Environment environment();
    int descriptor();

    const std::string& bytes() const { return bytes_; }
    const std::vector<int>& descriptors() const { return descriptors_; }

private:
    std::string bytes_;
    std::vector<int> descriptors_;
    size_t taken_ = 0;
};

}  // namespace stillclick::posix
