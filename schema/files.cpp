#include "schema/files.hpp"

#include <fmt/core.h>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "schema/flows.hpp"
#include "schema/walk.hpp"

namespace stillclick {
namespace fs = std::filesystem;
namespace {

void add_noted_files(std::set<std::string>& names, const std::string& screenshot, const Pictures& pictures) {
    const auto json = pictures.read(notes_file(screenshot));
    if (!json) return;
    names.insert(notes_file(screenshot));
    try {
        for (const Sample& sample : decode_notes(*json).samples) {
            if (!sample.picture.empty()) names.insert(screenshot_file(sample.picture));
        }
    } catch (const UsageError& error) {
        throw UsageError(fmt::format("cannot use {}: {}", notes_file(screenshot), error.what()));
    }
}

}  // namespace

bool has_script_ending(const fs::path& path) {
    const std::string ending = lowered(path.extension().string());
    return ending == ".yaml" || ending == ".yml";
}

bool stays_inside(const fs::path& name) {
    return !name.empty() && !name.has_root_path() && std::find(name.begin(), name.end(), "..") == name.end();
}

fs::path pictures_folder(const fs::path& script) { return fs::path(script).replace_extension(".pictures"); }

fs::path FolderPictures::path_of(const std::string& file) const {
    if (const auto part = FlowFile::parse(file)) {
        const fs::path flow = script_.parent_path() / part->flow;
        return part->file.empty() ? flow : FolderPictures(flow).path_of(part->file);
    }
    if (!stays_inside(file)) throw UsageError(fmt::format("\"{}\" is outside the script's folder", file));
    fs::path own = pictures_folder(script_) / file;
    std::error_code ignored;
    if (fs::exists(own, ignored)) return own;
    const fs::path beside = script_.parent_path() / file;
    return fs::exists(beside, ignored) ? beside : own;
}

std::optional<std::string> FolderPictures::read(const std::string& file) const { return read_file(path_of(file)); }

std::optional<std::string> MemoryPictures::read(const std::string& file) const {
    const auto found = files_.find(file);
    return found == files_.end() ? std::nullopt : std::optional(found->second);
}

std::set<std::string> needed_files(const Script& script, const Pictures& pictures) {
    std::set<std::string> names;
    std::set<std::string> screenshots;
    walk(script, {.image = [&](const Picture& image) { names.insert(image.file); },
                  .baseline = [&](const LooksLike& check) { names.insert(check.baseline.file); },
                  .step = [&](const Step& step) { screenshots.insert(step.screenshot); }});
    screenshots.erase("");
    for (const std::string& screenshot : screenshots) {
        names.insert(screenshot_file(screenshot));
        add_noted_files(names, screenshot, pictures);
    }
    for (const auto& [path, flow] : script.flows) {
        names.insert(FlowFile{path}.name());
        const Script own{.interruptions = flow.interruptions, .steps = flow.steps};
        for (const std::string& file : needed_files(own, FlowPictures(pictures, path))) {
            names.insert(FlowFile{path, file}.name());
        }
    }
    return names;
}

Files gather_files(const Script& script, const Pictures& pictures) {
    Files files;
    for (const std::string& name : needed_files(script, pictures)) {
        if (auto content = pictures.read(name)) files.emplace(name, std::move(*content));
    }
    return files;
}

}  // namespace stillclick
