#include "app/runner/update.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ostream>

#include "app/runner/script_writer.hpp"
#include "perception/vision/compare.hpp"
#include "schema/walk.hpp"

namespace stillclick {
namespace {

std::optional<Image> usable_picture(const Files& files, const std::string& name) try {
    return files.contains(name) ? std::optional(decode_png(files.at(name))) : std::nullopt;
} catch (const UsageError&) {
    return std::nullopt;
}

/// Steps that were not amended may share a screenshot with one that was, and still need their samples.
std::string merged_notes(const std::string& fresh, const std::string& old) {
    Notes notes = decode_notes(fresh);
    const Notes before = decode_notes(old);
    for (const Sample& sample : before.samples) {
        const auto replaces = [&](const Sample& other) {
            return other.text == sample.text && other.image == sample.image && other.box == sample.box;
        };
        if (std::ranges::none_of(notes.samples, replaces)) notes.samples.push_back(sample);
    }
    if (notes.live.empty()) notes.live = before.live;
    return encode_notes(notes);
}

std::string lines_only_in(const std::vector<Check>& these, const std::vector<Check>& others, char sign) {
    std::string lines;
    for (const Check& check : these) {
        if (std::ranges::count(others, check) == 0) lines += fmt::format("  {} then: {}\n", sign, describe(check));
    }
    return lines;
}

std::string effect_changes(const Source& source, const std::vector<Amendment>& amendments) {
    std::string text;
    for (const Amendment& amendment : amendments) {
        const Step& step = source.script.steps.at(amendment.step);
        if (!amendment.then || amendment.then == step.then) continue;
        text +=
            fmt::format("Accepted the effect of {}:{}: {}\n{}{}", source.given, step.line, describe(step.action),
                        lines_only_in(step.then, *amendment.then, '-'), lines_only_in(*amendment.then, step.then, '+'));
    }
    return text;
}

std::string baseline_changes(const Source& source, const Files& changed, const Library& library) {
    std::string text;
    std::set<std::string> told;
    const auto tell = [&](const LooksLike& check) {
        const std::string& file = check.baseline.file;
        if (!changed.contains(file) || !told.insert(file).second) return;
        text += fmt::format("Accepted the baseline {}\n  new         {}\n", file,
                            FolderPictures(source.path).path_of(file).string());
        const auto old = usable_picture(source.files, file);
        if (!old) return;
        const std::string stem = std::filesystem::path(file).stem().string();
        const Image difference = draw_difference(*old, decode_png(changed.at(file)), check.masks);
        text += fmt::format("  old         {}\n  difference  {}\n", library.exhibit(stem + "-old", *old),
                            library.exhibit(stem + "-difference", difference));
    };
    walk(source.script, {.baseline = tell});
    return text;
}

}  // namespace

Files with_blank_baselines(const Source& source) {
    Files files = source.files;
    const auto supply = [&](const LooksLike& check) {
        if (usable_picture(files, check.baseline.file)) return;
        files[check.baseline.file] = encode_png(Image(1, 1, CV_8UC4, cv::Scalar::all(255)));
    };
    walk(source.script, {.baseline = supply});
    return files;
}

Files changed_files(const Files& old, Files fresh) {
    for (auto& [name, content] : fresh) {
        if (name.ends_with(notes_file("")) && old.contains(name)) content = merged_notes(content, old.at(name));
    }
    std::erase_if(fresh,
                  [&](const auto& file) { return old.contains(file.first) && old.at(file.first) == file.second; });
    return fresh;
}

void save_update(const Source& source, const Playback& playback, Library& library, std::ostream& out) {
    const std::string text = amended(source.text, playback.amendments, source.given);
    const Files changed = changed_files(source.files, playback.files);
    if (text == source.text && changed.empty()) {
        out << source.given << " is up to date.\n";
        return;
    }
    if (read_file(source.path) != source.text) {
        throw UsageError(fmt::format("{} was edited during the run, so it is not updated", source.given));
    }
    ScriptWriter writer(library.store(), source.path);
    writer.write(text, changed);
    const Version version = writer.finish();
    out << effect_changes(source, playback.amendments) << baseline_changes(source, changed, library)
        << fmt::format("Updated {} to version {}.\n", source.given, version.number);
}

}  // namespace stillclick
