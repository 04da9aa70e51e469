#pragma once

#include "app/runner/hooks.hpp"

namespace stillclick {

/// Some steps of a script, counted from 1, that are to be recorded anew.
struct Stretch {
    size_t from = 1;
    std::optional<size_t> to;  ///< the last step if absent; `from` - 1 replaces none
    Variables variables;       ///< for the steps before it
};

/// Brings the app to the start of a stretch by playing the steps before it, and puts new steps in its place.
class Retake {
public:
    /// Throws UsageError for a bad script or a stretch that it does not have.
    Retake(const std::filesystem::path& path, const Stretch& stretch, Library& library);

    const Script& script() const { return source_.script; }
    const std::vector<std::string>& secrets() const { return values_.secrets; }
    Variables secret_values() const;

    /// Sets up, starts the app, plays, and hands the app to `record`. Whatever comes of that, it tears down.
    /// Throws UsageError if a step fails, and Stopped.
    void run(const Launch& launch, const SessionOptions& session, const std::function<void(Desktop)>& record);

    std::string text_with(const std::vector<Step>& steps) const;
    /// Keeps in the new notes what the steps that stay need of the old ones.
    Files merged(const Files& files) const;

private:
    Desktop lead_in(const Launch& launch, const SessionOptions& session) const;

    Library& library_;
    Source source_;
    Values values_;
    size_t first_;
    size_t count_ = 0;
};

}  // namespace stillclick
