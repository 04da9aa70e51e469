#pragma once

#include <filesystem>
#include <memory>
#include <set>
#include <string>
#include <string_view>

#include "schema/journal.hpp"
#include "schema/pictures.hpp"

namespace stillclick {

inline constexpr std::string_view default_store = ".stillclick/store.db";

/// The default store that serves a folder, as a path from there: the nearest in it or above it, but not above the top
/// of a git checkout, nor in a shared folder such as /tmp. Where there is none, it belongs at that top, or else here.
std::filesystem::path nearest_store(const std::filesystem::path& from = std::filesystem::current_path());

/// One distinct content of a script: its text and its files.
struct Version {
    std::string script;  ///< its path from the folder that the store serves, such as `tests/flow.yaml`
    int number = 0;      ///< from 1 for each script, and local to this store
    std::string hash;    ///< of the content, in hexadecimal; it names the version everywhere
    bool operator==(const Version&) const = default;
};

struct StoredScript {
    Version version;
    std::string text;
    std::unique_ptr<Pictures> pictures;
};

/// What the store gives for a run that has ended.
struct Receipt {
    int64_t run = 0;   ///< its number in this store, as `stillclick report` takes it
    std::string head;  ///< of the chain just then, in hexadecimal, as `stillclick verify --head` takes it
};

/// A run that is being written down. One that is never ended reads as interrupted.
class RunJournal : public Journal {
public:
    /// Waits until all of the run's evidence is in the store, and adds its outcome.
    virtual Receipt end(const RunResult& result) = 0;
};

/// The versions of scripts and their runs, in an SQLite file that many processes may write at once. Any thread may
/// use it, and what it hands out may outlive it. A full disk, or a store that is locked, damaged or of a newer
/// format, gives a MachineError from any call, those of a RunJournal included.
class Store {
public:
    /// Makes the file, and its folder, if they are missing, and ends the runs whose process has died. `patience` is
    /// how long a lock is waited for.
    explicit Store(const std::filesystem::path& file = default_store, Duration patience = 10s);

    /// Content that the script has had before gives the version that it had then. The text need not be a valid
    /// script, nor the path exist. The version is on the disk when this returns.
    Version add_version(const std::filesystem::path& script, std::string_view text, const Files& files) const;
    /// The same with those of the named files that exist, of which only one at a time is in memory.
    Version add_version(const std::filesystem::path& script, std::string_view text, const std::set<std::string>& names,
                        const Pictures& pictures) const;

    /// Whether this has the form that load() takes.
    static bool is_reference(std::string_view text);

    /// Takes `flow@3`, `tests/flow.yaml@3`, `flow@HASH` or `HASH`, where HASH is the first eight or more digits of
    /// one. Throws UsageError if that names no version, or several.
    StoredScript load(std::string_view reference) const;
    /// Its pictures stay in the store until they are read.
    StoredScript load(const Version& version) const;

    /// What the store calls the script at this path, as in Version::script, and the other way round.
    std::string name_of(const std::filesystem::path& script) const;
    std::filesystem::path path_of(const Version& version) const;

    std::unique_ptr<RunJournal> begin_run(const Version& version) const;

    /// A line that suggests `stillclick prune` if the store has grown large, and otherwise nothing.
    std::string advice() const;

private:
    struct Shared;
    class StoredPictures;
    std::shared_ptr<Shared> shared_;
};

}  // namespace stillclick
