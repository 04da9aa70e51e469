#include "recorder/secret_filter.hpp"

#include <utility>

namespace stillclick {

SecretFilter::SecretFilter(const RecordOptions& options, Reader& reader)
    : given_(options),
      options_(options),
      secrets_(options.secrets),
      redactor_(reader, [this] { return values_of(secrets_); }) {
    options_.on_secret = [this](const auto&... what) { learn(what...); };
    options_.on_progress = [this](const Script& script, const Files& files) {
        if (given_.on_progress) given_.on_progress(applied(script), applied(files));
    };
}

void SecretFilter::learn(const Variables& all, WindowId window, const SharedView& view, const Rect& mask) {
    secrets_ = all;
    secrets_.insert(given_.secrets.begin(), given_.secrets.end());
    if (!mask.empty()) redactor_.watch_mask(window, view, mask);
    frames_.clear();
    has_learned_ = true;
}

Episode SecretFilter::applied(Episode episode) {
    if (secrets_.empty()) return episode;
    const auto known = std::exchange(frames_, {});
    episode.timeline.replace_frames([&](const SharedObservation& frame) {
        return frames_[frame] = known.contains(frame) ? known.at(frame) : redactor_.applied(frame);
    });
    return episode;
}

Script SecretFilter::applied(Script script) const {
    redact(script, secrets_);
    return script;
}

Files SecretFilter::applied(const Files& fresh) {
    for (const auto& [name, content] : fresh) files_[name] = content;
    if (!std::exchange(has_learned_, false)) return file_redactor_.applied(fresh);
    Files all = file_redactor_.applied(files_);
    std::erase_if(
        all, [&](const auto& file) { return !fresh.contains(file.first) && files_.at(file.first) == file.second; });
    return all;
}

}  // namespace stillclick
