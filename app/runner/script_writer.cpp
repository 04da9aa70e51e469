#include "app/runner/script_writer.hpp"

#include "schema/files.hpp"
#include "schema/yaml.hpp"

namespace stillclick {
namespace fs = std::filesystem;
namespace {

size_t hash_of(const std::string& content) { return std::hash<std::string>()(content); }

/// The pictures and notes in a script's folder. Any other file there is somebody else's.
std::set<std::string> pictures_in(const fs::path& folder) {
    std::set<std::string> names;
    std::error_code ignored;
    for (const auto& entry : fs::directory_iterator(folder, ignored)) {
        const fs::path ending = entry.path().extension();
        if (entry.is_regular_file() && (ending == ".png" || ending == ".json")) {
            names.insert(entry.path().filename().string());
        }
    }
    return names;
}

std::set<std::string> needed_if_valid(const std::string& text, const Pictures& pictures) try {
    return needed_files(read_with_flows(text, "", pictures), pictures);
} catch (const UsageError&) {
    return {};
}

}  // namespace

void ScriptWriter::keep_old(const std::optional<std::string>& text, const Files& incoming) {
    const FolderPictures pictures(path_);
    std::set<std::string> names = pictures_in(pictures_folder(path_));
    names.merge(needed_if_valid(text.value_or(""), pictures));
    for (const auto& entry : incoming) names.insert(entry.first);
    Files old;
    for (const std::string& name : names) {
        if (auto content = pictures.read(name)) old.emplace(name, std::move(*content));
    }
    if (!text && old.empty()) return;
    replaced_ = store_.add_version(path_, text.value_or(""), old);
    for (const auto& [name, content] : old) removable_[name] = hash_of(content);
}

void ScriptWriter::write(const std::string& text, const Files& files) {
    if (const auto old = read_file(path_); !written_ || old != written_) keep_old(old, files);
    const FolderPictures pictures(path_);
    // Notes name pictures, so those come first.
    for (const bool notes : {false, true}) {
        for (const auto& [name, content] : files) {
            if (name.ends_with(notes_file("")) != notes) continue;
            write_file(pictures.path_of(name), content);
            removable_[name] = hash_of(content);
        }
    }
    write_file(path_, text);
    written_ = text;
}

Version ScriptWriter::finish() {
    const FolderPictures pictures(path_);
    const Files needed = gather_files(read_with_flows(*written_, path_.string(), pictures), pictures);
    Version version = store_.add_version(path_, *written_, needed);
    const fs::path folder = pictures_folder(path_);
    std::error_code ignored;
    for (const auto& [name, hash] : removable_) {
        if (needed.contains(name)) continue;
        const auto content = read_file(folder / name);
        if (content && hash_of(*content) == hash) fs::remove(folder / name, ignored);
    }
    return version;
}

}  // namespace stillclick
