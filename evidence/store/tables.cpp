#include "evidence/store/tables.hpp"

#include <fmt/core.h>

namespace stillclick {
namespace {

constexpr int64_t application_id = 0x5374436b;  // "StCk"
constexpr int64_t store_format = 1;

// The comments within the statements are kept by SQLite, for those who type `.schema`.
constexpr const char* table_definitions = R"(
CREATE TABLE chain (
    id      INTEGER PRIMARY KEY,  -- the highest is the head
    link    BLOB NOT NULL UNIQUE, -- the digest of the next four columns
    parent  BLOB,                 -- the link before it, in the store where it was made
    time    TEXT NOT NULL,        -- UTC
    kind    TEXT NOT NULL,        -- version, began, ended, pruned or merged
    subject BLOB NOT NULL         -- the digest of that record
);
CREATE TABLE pruned (
    pruning INTEGER NOT NULL REFERENCES chain,
    entry   INTEGER NOT NULL REFERENCES chain, -- its record was removed by that pruning
    PRIMARY KEY (pruning, entry)
) WITHOUT ROWID;
CREATE TABLE blobs (
    id   INTEGER PRIMARY KEY,
    hash BLOB NOT NULL UNIQUE,    -- SHA-256, before compression
    data BLOB NOT NULL            -- a zstd frame
);
CREATE TABLE versions (
    id     INTEGER PRIMARY KEY,
    script TEXT NOT NULL,
    number INTEGER NOT NULL,
    hash   TEXT NOT NULL,         -- of the text and the files
    added  INTEGER NOT NULL REFERENCES chain,
    text   TEXT NOT NULL,
    UNIQUE (script, number),
    UNIQUE (hash, script)
);
CREATE TABLE files (
    version INTEGER NOT NULL REFERENCES versions,
    name    TEXT NOT NULL,
    content INTEGER NOT NULL REFERENCES blobs,
    PRIMARY KEY (version, name)
) WITHOUT ROWID;
CREATE TABLE runs (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,
    uid     TEXT NOT NULL UNIQUE, -- random, so it names the run in any store
    version INTEGER NOT NULL REFERENCES versions,
    began   INTEGER NOT NULL REFERENCES chain,
    ended   INTEGER REFERENCES chain,
    status  TEXT NOT NULL,        -- running, until it has ended
    reason  TEXT,
    message TEXT,
    name    TEXT,
    row     INTEGER,              -- of the script's data, or 0
    micros  INTEGER,
    output  INTEGER REFERENCES blobs
);
CREATE INDEX runs_of_version ON runs (version);
CREATE INDEX open_runs ON runs (id) WHERE ended IS NULL;
CREATE TABLE steps (
    run         INTEGER NOT NULL REFERENCES runs,
    number      INTEGER NOT NULL, -- from 1, in the order in which they began
    line        INTEGER NOT NULL,
    action      TEXT NOT NULL,
    description TEXT NOT NULL,
    status      TEXT NOT NULL,
    reason      TEXT,
    sent        INTEGER,          -- null if that is unknown
    reobserved  INTEGER NOT NULL,
    micros      INTEGER NOT NULL,
    x           INTEGER,          -- the point that was acted on
    y           INTEGER,
    detail      INTEGER REFERENCES blobs, -- JSON: guards, failure, boxes and log
    log_micros  TEXT,             -- JSON: the time of each line of that log
    digest      BLOB,             -- null until the step is final
    PRIMARY KEY (run, number)
) WITHOUT ROWID;
CREATE INDEX reobserved_steps ON steps (run, line) WHERE reobserved;
CREATE TABLE pictures (
    id     INTEGER PRIMARY KEY,
    hash   BLOB NOT NULL UNIQUE,  -- the digest of the size and of the hashes of the tiles
    width  INTEGER NOT NULL,
    height INTEGER NOT NULL,
    tiles  TEXT NOT NULL          -- JSON: ids of blobs, each 64 by 64 pixels of BGRA, in reading order
);
CREATE TABLE panes (
    run     INTEGER NOT NULL,
    step    INTEGER NOT NULL,
    moment  TEXT NOT NULL,        -- before, after or difference
    depth   INTEGER NOT NULL,     -- 0 is topmost
    x       INTEGER NOT NULL,
    y       INTEGER NOT NULL,
    width   INTEGER NOT NULL,
    height  INTEGER NOT NULL,
    picture INTEGER NOT NULL REFERENCES pictures,
    PRIMARY KEY (run, step, moment, depth),
    FOREIGN KEY (run, step) REFERENCES steps
) WITHOUT ROWID;
)";

/// Throws for a database that must not be written to.
bool has_tables(Database& database) {
    Rows header = database.query(
        "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema) "
        "FROM pragma_application_id, pragma_user_version");
    header.next();
    const std::string file = database.file().string();
    if (header.integer(0) == 0 && header.integer(1) == 0 && header.integer(2) == 0) return false;
    if (header.integer(0) != application_id) {
        throw MachineError(fmt::format("{} is another program's database, not a store", file));
    }
    if (header.integer(1) > store_format) {
        throw MachineError(
            fmt::format("the store {} has format {}, newer than the {} that this stillclick knows; "
                        "upgrade stillclick, or name another store with --store",
                        file, header.integer(1), store_format));
    }
    return true;
}

}  // namespace

void prepare_tables(Database& database) {
    if (has_tables(database)) return;
    database.use_write_ahead_log();
    Transaction transaction(database);
    if (has_tables(database)) return;  // another process was quicker
    database.script(table_definitions);
    database.script(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}", application_id, store_format));
    transaction.commit();
}

}  // namespace stillclick
