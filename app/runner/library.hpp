#pragma once

#include <mutex>

#include "evidence/store/store.hpp"
#include "schema/files.hpp"
#include "schema/yaml.hpp"

namespace stillclick {

/// A script, and where it came from.
struct Source {
    std::string given;           ///< as the person named it
    std::filesystem::path path;  ///< of its file, or where that was
    std::string text;
    Script script;
    std::shared_ptr<const Pictures> pictures;
    Files files;                    ///< what `pictures` held when it was loaded
    std::optional<Version> stored;  ///< if it came from the store
};

/// Each script that a folder holds at any depth, in order and without other YAML, or else the argument itself.
/// Throws UsageError for a folder without any.
std::vector<std::string> scripts_named_by(const std::string& argument);

/// Where scripts come from: files, and a store that is made only once it is needed. Workers may share it.
class Library {
public:
    explicit Library(std::filesystem::path store_file) : store_file_(std::move(store_file)) {}

    /// Takes a path, or a version such as `flow@3`. Throws UsageError for a bad script.
    Source read(const std::string& given, Baselines baselines = Baselines::required);
    /// The same with its `files`, for changing them.
    Source load(const std::string& given, Baselines baselines = Baselines::required);
    /// Adds it to the store, from where its `pictures` are read from now on, whatever happens to the folder.
    Version keep(Source& source);
    /// Without a look at its pictures, which is quick.
    Script outline(const std::string& given);

    const Store& store();
    const std::filesystem::path& store_file() const { return store_file_; }

    /// Keeps a picture for people to look at, beside the store, and gives its path.
    std::string exhibit(std::string_view title, const Image& picture) const;

    Receipt end_run(RunJournal& journal, const RunResult& result);
    /// Of the store's chain after the last run that ended here, or empty. For when no run is going on.
    const std::string& head() const { return head_; }

private:
    std::filesystem::path store_file_;
    std::mutex opening_, ending_;
    std::optional<Store> store_;
    std::string head_;
};

}  // namespace stillclick
