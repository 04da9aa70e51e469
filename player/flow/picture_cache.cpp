#include "player/flow/picture_cache.hpp"

#include "base/errors.hpp"
#include "schema/files.hpp"

namespace stillclick {
namespace {

constexpr size_t most_bytes = 24 << 20;
constexpr size_t most_steps_ahead = 128;

size_t size_of(const View& view) { return view.pixels().total() * view.pixels().elemSize(); }

}  // namespace

PictureCache::PictureCache(const Pictures& pictures, const std::vector<Step>& steps)
    : pictures_(pictures), reader_([this, &steps](const std::stop_token& stop) { read_ahead(stop, steps); }) {}

/// It wakes the thread itself: with MinGW, a wait on the token can hang as it ends.
PictureCache::~PictureCache() {
    const std::scoped_lock lock(mutex_);
    reader_.request_stop();
    turned_.notify_one();
}

SharedView PictureCache::view(const std::string& file) { return view_for(file, step_); }

Notes PictureCache::notes(const std::string& screenshot) { return notes_for(screenshot, step_); }

SharedView PictureCache::view_for(const std::string& file, size_t step) {
    std::unique_lock lock(mutex_);
    if (!views_.contains(file)) {
        lock.unlock();
        const auto bytes = pictures_.read(file);
        if (!bytes) throw UsageError("the picture " + file + " is missing");
        const auto view = std::make_shared<const View>(decode_png(*bytes));
        lock.lock();
        if (views_.try_emplace(file, Page<SharedView>{view}).second) bytes_ += size_of(*view);
    }
    auto& page = views_.at(file);
    page.last_step = std::max(page.last_step, step);
    return page.content;
}

Notes PictureCache::notes_for(const std::string& screenshot, size_t step) {
    if (screenshot.empty()) return {};
    const std::scoped_lock lock(mutex_);
    if (!notes_.contains(screenshot)) {
        const auto json = pictures_.read(notes_file(screenshot));
        notes_[screenshot] = {json ? decode_notes(*json) : Notes{}};
    }
    auto& page = notes_.at(screenshot);
    page.last_step = std::max(page.last_step, step);
    return page.content;
}

void PictureCache::turn_to(size_t step) {
    const std::scoped_lock lock(mutex_);
    step_ = step;
    std::erase_if(notes_, [&](const auto& entry) { return entry.second.last_step < step; });
    std::erase_if(views_, [&](const auto& entry) {
        if (entry.second.last_step >= step) return false;
        bytes_ -= size_of(*entry.second.content);
        return true;
    });
    turned_.notify_one();
}

void PictureCache::read_ahead(const std::stop_token& stop, const std::vector<Step>& steps) {
    for (size_t step = 0; step < steps.size(); ++step) {
        {
            std::unique_lock lock(mutex_);
            turned_.wait(lock, [&] {
                return stop.stop_requested() || (bytes_ < most_bytes && step < step_ + most_steps_ahead);
            });
            if (stop.stop_requested()) return;
            if (step < step_ || steps[step].screenshot.empty()) continue;
        }
        try {
            view_for(screenshot_file(steps[step].screenshot), step)->layout();
            for (const Sample& sample : notes_for(steps[step].screenshot, step).samples) {
                view_for(screenshot_file(sample.picture), step)->ink(sample.box);
            }
        } catch (const std::exception&) {
            // The step itself meets the same fault, and reports it.
            return;
        }
    }
}

}  // namespace stillclick
