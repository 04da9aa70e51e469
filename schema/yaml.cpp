#include "schema/yaml.hpp"

#include <fmt/core.h>

#include <future>
#include <span>

#include "schema/files.hpp"
#include "schema/walk.hpp"
#include "schema/yaml/codec.hpp"
#include "schema/yaml/link.hpp"

namespace stillclick {
namespace {

using yaml::Node;
using yaml::Problem;

/// Finds the first of a script's files that cannot be used, and blames the value that names it.
class FileCheck {
public:
    FileCheck(const Node& root, const Pictures& pictures, const std::string& script)
        : root_(root), pictures_(pictures), folder_(pictures_folder(script).string()) {}

    void picture(const std::string& file, const std::string& named_by, std::string_view remedy) {
        if (!checked_.insert(file).second) return;
        attempt(file, named_by, remedy, [&] {
            const auto bytes = pictures_.read(file);
            if (!bytes) throw UsageError(fmt::format("it is neither in {} nor beside the script", folder_));
            check_png(*bytes);
        });
    }

    void screenshot(const std::string& name) {
        constexpr std::string_view remedy = "restore it, or delete this key to find the target by its description";
        if (name.empty() || !checked_.insert(notes_file(name)).second) return;
        picture(screenshot_file(name), name, remedy);
        Notes notes;
        attempt(notes_file(name), name, remedy, [&] {
            if (const auto json = pictures_.read(notes_file(name))) notes = decode_notes(*json);
        });
        for (const Sample& sample : notes.samples) {
            if (!sample.picture.empty()) picture(screenshot_file(sample.picture), name, remedy);
        }
    }

private:
    void attempt(const std::string& file, const std::string& named_by, std::string_view remedy,
                 const std::function<void()>& use) const {
        try {
            use();
        } catch (const UsageError& error) {
            blame(named_by, fmt::format("cannot use {}: {}; {}", file, error.what(), remedy));
        }
    }

    [[noreturn]] void blame(const std::string& value, const std::string& message) const {
        const Node* found = root_.search(
            [&](const Node& node) { return (node.key == "image" || node.key == "screenshot") && node.text == value; });
        throw Problem(*found, message);
    }

    const Node& root_;
    const Pictures& pictures_;
    std::string folder_;
    std::set<std::string> checked_;
};

void check_files(const Node& root, const Script& script, const std::string& file, const Pictures& pictures,
                 Baselines baselines) {
    FileCheck check(root, pictures, file);
    const auto baseline = [&](const LooksLike& looks) {
        const std::string& name = looks.baseline.file;
        if (baselines == Baselines::required) check.picture(name, name, "`run --accept` makes a new baseline");
    };
    std::vector<std::string> screenshots;
    walk(script, {.image = [&](const Picture& image) { check.picture(image.file, image.file, "replace it"); },
                  .baseline = baseline,
                  .step = [&](const Step& step) { screenshots.push_back(step.screenshot); }});

    // Reading them is most of the work, so a long script's are shared out. Each share is a run of steps, in order.
    constexpr size_t least_share = 100;
    const size_t share =
        std::max(least_share, screenshots.size() / std::max(1U, std::thread::hardware_concurrency()) + 1);
    std::vector<std::future<void>> shares;
    for (std::span rest(screenshots); !rest.empty(); rest = rest.subspan(std::min(share, rest.size()))) {
        const auto policy = shares.empty() ? std::launch::deferred : std::launch::async;
        shares.push_back(std::async(policy, [check, names = rest.first(std::min(share, rest.size()))]() mutable {
            for (const std::string& name : names) check.screenshot(name);
        }));
    }
    for (std::future<void>& each : shares) each.get();
}

Script read_alone(std::string_view text, const std::string& file, const Pictures* pictures, Baselines baselines) {
    if (text.size() > limits::script_bytes) {
        throw UsageError(
            fmt::format("{}:1:1: the script is larger than the limit of {} MiB", file, limits::script_bytes >> 20));
    }
    const std::string source = yaml::unified(text);
    try {
        const Node root = yaml::parse(source);
        auto script = yaml::decoded<Script>(root);
        if (pictures != nullptr) check_files(root, script, file, *pictures, baselines);
        return script;
    } catch (const Problem& problem) {
        throw yaml::located(problem, source, file);
    }
}

}  // namespace

Script read_script(std::string_view text, const std::string& file, const Pictures* pictures, Baselines baselines) {
    Script script = read_alone(text, file, pictures, baselines);
    if (pictures == nullptr) return script;
    const auto read = [](std::string_view flow, const std::string& name, const Pictures& own) {
        return read_alone(flow, name, &own, Baselines::required);
    };
    yaml::link_flows(script, text, file, *pictures, read);
    return script;
}

Script read_with_flows(std::string_view text, const std::string& file, const Pictures& pictures) {
    const auto read = [](std::string_view flow, const std::string& name, const Pictures& /*own*/) {
        return read_script(flow, name);
    };
    Script script = read_script(text, file);
    yaml::link_flows(script, text, file, pictures, read);
    return script;
}

std::string write_script(const Script& script) { return yaml::emit(yaml::encode(script)) + "\n"; }

UsageError error_in_script(std::string_view text, const std::string& file, std::string_view part,
                           const std::string& message) {
    const std::string source = yaml::unified(text);
    const Node root = yaml::parse(source);
    if (const Node* entry = root.find(part)) return yaml::located({entry->key_begin, message}, source, file);
    const Node* found = root.search([&](const Node& node) { return node.text.find(part) != std::string::npos; });
    const size_t begin = found != nullptr ? found->begin : root.begin;
    const size_t exact = source.find(part, begin);
    return yaml::located({found != nullptr && exact < found->end ? exact : begin, message}, source, file);
}

}  // namespace stillclick
