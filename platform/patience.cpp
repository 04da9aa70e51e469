#include "platform/patience.hpp"

#include <utility>

namespace stillclick {
namespace {

thread_local const Patience* latest_patience = nullptr;

}  // namespace

Patience::Patience(std::function<Duration()> left)
    : left_(std::move(left)), outer_(std::exchange(latest_patience, this)) {}

Patience::~Patience() { latest_patience = outer_; }

std::optional<Duration> Patience::left() {
    return latest_patience != nullptr ? std::optional(latest_patience->left_()) : std::nullopt;
}

}  // namespace stillclick
