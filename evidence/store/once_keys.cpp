#include "evidence/store/once_keys.hpp"

#include <fmt/core.h>

#include <random>

#include "evidence/store/database.hpp"

namespace stillclick {
namespace fs = std::filesystem;
namespace {

constexpr Duration ledger_patience = 30s;

void prepare_once_keys(Database& store) {
    store.script(R"(
CREATE TABLE IF NOT EXISTS once_keys (
    key    TEXT PRIMARY KEY,
    work   TEXT NOT NULL,         -- open, unknown or done
    time   TEXT NOT NULL,         -- UTC
    by     TEXT NOT NULL,
    holder TEXT                   -- names the lock file of the run that is at the step
) WITHOUT ROWID)");
}

std::vector<OnceKey> keys_in(Database& store) {
    std::vector<OnceKey> keys;
    if (!store.integer("SELECT 1 FROM sqlite_schema WHERE name = 'once_keys'")) return keys;
    for (Rows row = store.query("SELECT key, work, time, by FROM once_keys WHERE work != 'open' ORDER BY key");
         row.next();) {
        keys.push_back(
            {std::string(row.text(0)), std::string(row.text(1)), std::string(row.text(2)), std::string(row.text(3))});
    }
    return keys;
}

/// A file beside the store that is locked for as long as this lives. The system frees the lock when the process dies,
/// which tells a run that was killed from one that is still at work.
class SignOfLife {
public:
    /// Throws LockedDatabase if the holder lives.
    SignOfLife(const fs::path& store, std::string_view holder)
        : file_(fmt::format("{}-once-{}", store.string(), holder)), lock_(std::in_place, file_, 0s) {
        lock_->script("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE");
    }
    SignOfLife(const SignOfLife&) = delete;
    SignOfLife& operator=(const SignOfLife&) = delete;
    ~SignOfLife() {
        lock_.reset();
        std::error_code ignored;
        fs::remove(file_, ignored);
    }

private:
    fs::path file_;
    std::optional<Database> lock_;
};

class StoredLedger final : public Ledger {
public:
    StoredLedger(fs::path file, std::string by) : file_(std::move(file)), by_(std::move(by)) {}

    Work take(const std::string& key) override {
        if (!store_) open();
        Transaction transaction(*store_);
        const auto [work, holder] = row_of(key);
        if (!holder.empty() && lives(holder)) return Work::busy;
        store_->execute(R"(INSERT INTO once_keys VALUES (?1, 'open', datetime(), ?2, ?3)
                           ON CONFLICT DO UPDATE SET holder = ?3)",
                        {key, by_, holder_});
        transaction.commit();
        return work == "done" ? Work::done : work == "unknown" ? Work::unknown : Work::open;
    }

    void note(const std::string& key, Work work) override {
        const std::string_view word = work == Work::done ? "done" : work == Work::open ? "open" : "unknown";
        store_->execute(
            "UPDATE once_keys SET work = ?, time = strftime('%Y-%m-%d %H:%M:%f'), by = ? "
            "WHERE key = ? AND holder = ?",
            {word, by_, key, holder_});
    }

    void release(const std::string& key) override {
        store_->execute("UPDATE once_keys SET holder = NULL WHERE key = ? AND holder = ?", {key, holder_});
    }

private:
    void open() {
        std::random_device random;
        holder_ = fmt::format("{:08x}{:08x}", random(), random());
        store_.emplace(fs::weakly_canonical(file_), ledger_patience);
        store_->script("PRAGMA synchronous = FULL");
        prepare_once_keys(*store_);
        alive_.emplace(store_->file(), holder_);
    }

    std::pair<std::string, std::string> row_of(const std::string& key) {
        Rows row = store_->query("SELECT work, coalesce(holder, '') FROM once_keys WHERE key = ?", {key});
        if (!row.next()) return {};
        return {std::string(row.text(0)), std::string(row.text(1))};
    }

    bool lives(const std::string& holder) const try {
        const SignOfLife left_behind(store_->file(), holder);
        return false;
    } catch (const LockedDatabase&) {
        return true;
    }

    fs::path file_;
    std::string by_;
    std::string holder_;
    std::optional<Database> store_;
    std::optional<SignOfLife> alive_;
};

}  // namespace

std::unique_ptr<Ledger> open_ledger(const fs::path& store, std::string by) {
    return std::make_unique<StoredLedger>(store, std::move(by));
}

std::vector<OnceKey> once_keys(const fs::path& store) {
    Database database(store, ledger_patience);
    return keys_in(database);
}

std::vector<std::string> merge_once_keys(Database& into, Database& from) {
    std::vector<std::string> done_twice;
    for (const OnceKey& entry : keys_in(from)) {
        prepare_once_keys(into);
        // Equal rows are copies of one, from a common ancestor or an earlier merge.
        if (entry.work == "done" &&
            into.integer("SELECT 1 FROM once_keys WHERE key = ? AND work = 'done' AND (time != ? OR by != ?)",
                         {entry.key, entry.time, entry.by})) {
            done_twice.push_back(entry.key);
        }
        into.execute(R"(INSERT INTO once_keys VALUES (?1, ?2, ?3, ?4, NULL) ON CONFLICT DO UPDATE
                        SET work = ?2, time = ?3, by = ?4 WHERE work != 'done' AND work != ?2)",
                     {entry.key, entry.work, entry.time, entry.by});
    }
    return done_twice;
}

}  // namespace stillclick
