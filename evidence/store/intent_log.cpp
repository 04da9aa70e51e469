#include "evidence/store/intent_log.hpp"

#include <fmt/core.h>

namespace stillclick {

namespace fs = std::filesystem;

IntentLog::IntentLog(const fs::path& store, std::string_view uid) : database_(file_of(store, uid), 0s) {
    // A commit is in the system's hands when it returns, and so outlives the process. Waiting for the disk as well
    // would cost more than the click. Small pages make a commit cheap.
    database_.script(fmt::format(R"(
        PRAGMA locking_mode = EXCLUSIVE;
        PRAGMA synchronous = OFF;
        PRAGMA page_size = 1024;
        PRAGMA journal_mode = WAL;
        PRAGMA wal_autocheckpoint = 200;
        CREATE TABLE IF NOT EXISTS steps ({}, PRIMARY KEY (number)) WITHOUT ROWID)",
                                 summary_columns));
}

fs::path IntentLog::file_of(const fs::path& store, std::string_view uid) {
    return fmt::format("{}-run-{}", store.string(), uid);
}

void IntentLog::sweep(Database& store) {
    constexpr size_t uid_length = 32;
    const std::string prefix = file_of(store.file(), "").string();
    std::error_code ignored;  // what is left is litter, and the next run tries again
    for (const auto& entry : fs::directory_iterator(store.file().parent_path(), ignored)) {
        const std::string file = entry.path().string();
        if (!file.starts_with(prefix)) continue;
        const std::string uid = file.substr(prefix.size(), uid_length);
        if (uid.size() != uid_length || uid.find_first_not_of("0123456789abcdef") != std::string::npos) continue;
        if (!store.integer("SELECT 1 FROM runs WHERE uid = ? AND ended IS NULL", {uid})) remove(store.file(), uid);
    }
}

void IntentLog::remove(const fs::path& store, std::string_view uid) {
    std::error_code ignored;
    for (const char* suffix : {"-wal", "-journal", ""}) fs::remove(file_of(store, uid).concat(suffix), ignored);
}

void IntentLog::copy_to(Database& store) {
    for (Rows step = database_.query(fmt::format("SELECT {} FROM steps", summary_columns)); step.next();) {
        const auto sealed = store.integer("SELECT 1 FROM steps WHERE run = ? AND number = ? AND digest IS NOT NULL",
                                          {step.value(0), step.value(1)});
        if (!sealed) save_summary(store, step.values());
    }
}

}  // namespace stillclick
