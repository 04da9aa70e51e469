#include "platform/posix/orders.hpp"

#include <iterator>

namespace stillclick::posix {

Orders& Orders::add(int64_t number) {
    bytes_.append(reinterpret_cast<const char*>(&number), sizeof number);
    return *this;
}

Orders& Orders::add(std::string_view text) {
    add(std::ssize(text));
    bytes_ += text;
    return *this;
}

Orders& Orders::add_words(const std::vector<std::string>& words) {
    add(std::ssize(words));
    for (const std::string& word : words) add(word);
    return *this;
}

Orders& Orders::add_environment(const Environment& environment) {
    add(std::ssize(environment));
    for (const auto& [name, value] : environment) add(name).add(value);
    return *this;
}

Orders& Orders::add_descriptor(int descriptor) {
    if (descriptor < 0) return add(-1);
    descriptors_.push_back(descriptor);
    return add(std::ssize(descriptors_) - 1);
}

int64_t Orders::number() {
    int64_t value = 0;
    taken_ += bytes_.copy(reinterpret_cast<char*>(&value), sizeof value, taken_);
    return value;
}

std::string Orders::text() {
    const size_t size = number();
    return bytes_.substr(std::exchange(taken_, taken_ + size), size);
}

std::vector<std::string> Orders::words() {
    std::vector<std::string> all(number());
    for (std::string& word : all) word = text();
    return all;
}

Environment Orders::environment() {
    Environment all;
    for (int64_t left = number(); left > 0; --left) {
        const std::string name = text();
        all[name] = text();
    }
    return all;
}

int Orders::descriptor() {
    const int64_t index = number();
    return index < 0 ? -1 : descriptors_.at(index);
}

}  // namespace stillclick::posix
