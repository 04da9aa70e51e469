#include "app/runner/library.hpp"

#include <fmt/core.h>

#include <algorithm>

#include <set>
#include "base/log.hpp"
#include "base/text.hpp"
#include "schema/kinship.hpp"

namespace stillclick {
namespace fs = std::filesystem;
namespace {

std::string no_such_script(const fs::path& path) {
    std::vector<std::string> neighbours;
    std::error_code ignored;
    for (const auto& entry : fs::directory_iterator(fs::absolute(path).parent_path(), ignored)) {
        if (has_script_ending(entry.path())) neighbours.push_back(entry.path().filename().string());
    }
    const fs::path meant = path.has_extension() ? path.filename() : path.filename().replace_extension(".yaml");
    return fmt::format("there is no script {}{}", path.string(),
                       did_you_mean(meant.string(), {neighbours.begin(), neighbours.end()}));
}

void read_into(Source& source, std::shared_ptr<const Pictures> pictures, Baselines baselines) {
    source.pictures = std::move(pictures);
    source.script = read_script(source.text, source.given, source.pictures.get(), baselines);
    if (source.script.steps.empty()) {
        throw error_in_script(source.text, source.given, "steps", "the script has no steps, so it would test nothing");
    }
}

bool is_script_file(const fs::path& path) try {
    if (fs::exists(pictures_folder(path)) || is_meant_as_script(read_file(path).value_or(""))) return true;
    log::debug("{} is no script", path.string());
    return false;
} catch (const UsageError&) {
    return true;  // whoever reads it next says what is wrong
}

/// Links come last, so that a folder that can be reached in two ways goes by its own name.
void add_scripts(const fs::path& top, std::vector<std::string>& scripts, std::set<fs::path>& visited) {
    std::set<fs::path> links;
    if (!visited.insert(fs::canonical(top)).second) return;
    for (auto entry = fs::recursive_directory_iterator(top); entry != fs::end(entry); ++entry) {
        const fs::path& path = entry->path();
        std::error_code ignored;
        if (path.filename().string().find_first_of("._") == 0) {  // hidden, or sub-flows
            entry.disable_recursion_pending();
        } else if (entry->is_directory(ignored)) {
            if (entry->is_symlink()) {
                links.insert(path);
            } else if (!visited.insert(fs::canonical(path)).second) {
                entry.disable_recursion_pending();
            }
        } else if (!entry->exists(ignored) && !has_script_ending(path)) {
            log::warning("{} is a link that leads nowhere", path.string());
        } else if (has_script_ending(path) &&
                   (!entry->exists(ignored) || (entry->is_regular_file() && is_script_file(path)))) {
            scripts.push_back(path.lexically_normal().generic_string());
        }
    }
    for (const fs::path& link : links) add_scripts(link, scripts, visited);
}

}  // namespace

std::vector<std::string> scripts_named_by(const std::string& argument) try {
    if (!fs::is_directory(argument)) return {argument};
    std::vector<std::string> scripts;
    std::set<fs::path> visited;
    add_scripts(argument, scripts, visited);
    if (scripts.empty()) throw UsageError(fmt::format("the folder {} holds no script", argument));
    std::ranges::sort(scripts);
    return scripts;
} catch (const fs::filesystem_error& error) {
    throw UsageError(fmt::format("cannot read {}: {}", argument, error.code().message()));
}

Source Library::read(const std::string& given, Baselines baselines) {
    if (given.empty()) throw UsageError("the script's name is empty");
    Source source{.given = given, .path = given};
    if (auto text = read_file(given, limits::script_bytes)) {
        source.text = std::move(*text);
        read_into(source, std::make_shared<FolderPictures>(given), baselines);
        return source;
    }
    if (!Store::is_reference(given)) throw UsageError(no_such_script(given));
    if (!fs::exists(store_file_)) {
        throw UsageError(fmt::format("{} names a version, but there is no store {}", given, store_file_.string()));
    }
    StoredScript stored = store().load(given);
    // The store names a script from the folder that it serves.
    const fs::path folder = fs::absolute(store_file_).parent_path();
    const bool usual = folder.filename() == fs::path(default_store).parent_path();
    source.path = (usual ? folder.parent_path() : folder) / stored.version.script;
    source.text = std::move(stored.text);
    source.stored = stored.version;
    read_into(source, std::move(stored.pictures), baselines);
    return source;
}

Source Library::load(const std::string& given, Baselines baselines) {
    Source source = read(given, baselines);
    source.files = gather_files(source.script, *source.pictures);
    return source;
}

Version Library::keep(Source& source) {
    if (source.stored) return *source.stored;
    const Version version =
        store().add_version(source.path, source.text, needed_files(source.script, *source.pictures), *source.pictures);
    source.pictures = store().load(version).pictures;
    return version;
}

Script Library::outline(const std::string& given) {
    const auto text = read_file(given, limits::script_bytes);
    return text ? read_with_flows(*text, given, FolderPictures(given)) : read(given).script;
}

const Store& Library::store() {
    const std::lock_guard lock(opening_);
    return store_ ? *store_ : store_.emplace(store_file_);
}

Receipt Library::end_run(RunJournal& journal, const RunResult& result) {
    const std::lock_guard lock(ending_);
    Receipt receipt = journal.end(result);
    head_ = receipt.head;
    return receipt;
}

std::string Library::exhibit(std::string_view title, const Image& picture) const {
    const fs::path path = fs::path(store_file_).replace_extension(".differences") /
                          fmt::format("{}-{}.png", title, picture_name(picture));
    write_file(path, encode_png(picture));
    return path.string();
}

}  // namespace stillclick
