#include "evidence/store/merge.hpp"

#include <fmt/core.h>

#include "base/log.hpp"
#include "evidence/store/chain.hpp"
#include "evidence/store/once_keys.hpp"
#include "evidence/store/verify.hpp"

namespace stillclick {
namespace {

/// Makes another file's tables readable as `shard.NAME`.
class Attachment {
public:
    Attachment(Database& store, const Database& other) : store_(store) {
        store.execute("ATTACH ? AS shard", {other.uri()});
    }
    ~Attachment() {
        try {
            store_.script("DETACH shard");
        } catch (const MachineError& error) {
            log::debug("{}", error.what());
        }
    }
    Attachment(const Attachment&) = delete;
    Attachment& operator=(const Attachment&) = delete;

private:
    Database& store_;
};

// Rows are matched by their hashes. Each temporary table gives our id for one of the shard's.
constexpr const char* copy_shard = R"(
    CREATE TEMP TABLE new_runs (theirs INTEGER PRIMARY KEY);
    INSERT INTO new_runs SELECT r.id FROM shard.runs r JOIN shard.chain c ON c.id = r.began
        WHERE c.link NOT IN (SELECT link FROM main.chain);

    INSERT OR IGNORE INTO main.chain (link, parent, time, kind, subject)
        SELECT link, parent, time, kind, subject FROM shard.chain ORDER BY id;
    CREATE TEMP TABLE entry_ids (theirs INTEGER PRIMARY KEY, ours);
    INSERT INTO entry_ids SELECT s.id, m.id FROM shard.chain s JOIN main.chain m USING (link);
    INSERT OR IGNORE INTO main.pruned SELECT p.ours, e.ours FROM shard.pruned
        JOIN entry_ids p ON p.theirs = pruning JOIN entry_ids e ON e.theirs = entry;

    INSERT OR IGNORE INTO main.blobs (hash, data) SELECT hash, data FROM shard.blobs ORDER BY id;
    CREATE TEMP TABLE blob_ids (theirs INTEGER PRIMARY KEY, ours);
    INSERT INTO blob_ids SELECT s.id, m.id FROM shard.blobs s JOIN main.blobs m USING (hash);

    INSERT INTO main.pictures (hash, width, height, tiles)
        SELECT hash, width, height,
               (SELECT json_group_array((SELECT ours FROM blob_ids WHERE theirs = value)) FROM json_each(p.tiles))
        FROM shard.pictures p WHERE hash NOT IN (SELECT hash FROM main.pictures);

    INSERT INTO main.versions (script, number, hash, added, text)
        SELECT script, (SELECT count(*) FROM main.versions WHERE script = v.script)
                       + row_number() OVER (PARTITION BY script ORDER BY ours), hash, ours, text
        FROM shard.versions v JOIN entry_ids ON theirs = added
        WHERE NOT EXISTS (SELECT 1 FROM main.versions WHERE hash = v.hash AND script = v.script);
    CREATE TEMP TABLE version_ids (theirs INTEGER PRIMARY KEY, ours);
    INSERT INTO version_ids SELECT s.id, m.id FROM shard.versions s JOIN main.versions m USING (hash, script);
    INSERT OR IGNORE INTO main.files SELECT v.ours, name, b.ours FROM shard.files
        JOIN version_ids v ON v.theirs = version JOIN blob_ids b ON b.theirs = content;

    INSERT INTO main.runs (uid, version, began, ended, status, reason, message, name, row, micros, output)
        SELECT uid, (SELECT ours FROM version_ids WHERE theirs = version),
               (SELECT ours FROM entry_ids WHERE theirs = began), (SELECT ours FROM entry_ids WHERE theirs = ended),
               status, reason, message, name, row, micros, (SELECT ours FROM blob_ids WHERE theirs = output)
        FROM shard.runs WHERE id IN new_runs ORDER BY id;
    CREATE TEMP TABLE run_ids (theirs INTEGER PRIMARY KEY, ours);
    INSERT INTO run_ids SELECT s.id, m.id FROM shard.runs s JOIN main.runs m USING (uid) WHERE s.id IN new_runs;

    INSERT INTO main.steps
        SELECT r.ours, number, line, action, description, status, reason, sent, reobserved, micros, x, y,
               (SELECT ours FROM blob_ids WHERE theirs = detail), log_micros, digest
        FROM shard.steps JOIN run_ids r ON r.theirs = run;
    INSERT INTO main.panes
        SELECT r.ours, step, moment, depth, x, y, p.width, p.height,
               (SELECT m.id FROM shard.pictures s JOIN main.pictures m USING (hash) WHERE s.id = p.picture)
        FROM shard.panes p JOIN run_ids r ON r.theirs = run;

    DROP TABLE new_runs; DROP TABLE entry_ids; DROP TABLE blob_ids; DROP TABLE version_ids; DROP TABLE run_ids)";

/// Why the attached shard cannot be merged, if it cannot.
std::optional<std::string> objection_to_shard(Database& store, const std::string& verified_head) {
    if (store.integer("SELECT 1 FROM shard.runs WHERE ended IS NULL") ||
        store.integer("SELECT lower(hex(link)) != ? FROM shard.chain ORDER BY id DESC LIMIT 1", {verified_head}) == 1) {
        return "it is still being written to";
    }
    // A store that was copied in the middle of a run ends that run in its own way.
    const auto forked = store.integer(R"(
        SELECT id FROM shard.runs WHERE (SELECT link FROM shard.chain WHERE id = began) IN (SELECT link FROM main.chain)
            AND (SELECT link FROM shard.chain WHERE id = ended) NOT IN (SELECT link FROM main.chain))");
    if (forked) return fmt::format("its run {} is in this store too, and ends differently here", *forked);
    return std::nullopt;
}

Merging holdings(Database& store) {
    return {store.integer("SELECT count(*) FROM main.versions").value(),
            store.integer("SELECT count(*) FROM main.runs").value()};
}

}  // namespace

Merging merge_store(Database& store, Database& shard) {
    const auto refusal = [&](const std::string& why) {
        return UsageError(fmt::format("cannot merge {}: {}", shard.file().string(), why));
    };
    if (equivalent(store.file(), shard.file())) return {};
    const Verification verified = verify_store(shard);
    if (verified.fault) throw refusal(*verified.fault);

    const Attachment attachment(store, shard);
    Transaction transaction(store);
    if (const auto objection = objection_to_shard(store, verified.head)) throw refusal(*objection);
    const Merging before = holdings(store);
    const Link our_head = last_link(store);
    const Link their_head = last_link(shard);
    if (their_head && !store.integer("SELECT 1 FROM main.chain WHERE link = ?", {*their_head})) {
        store.script(copy_shard);
        extend_chain(store, "merged", *their_head, our_head);
    }
    std::vector<std::string> done_twice = merge_once_keys(store, shard);
    const Merging after = holdings(store);
    transaction.commit();
    return {after.versions - before.versions, after.runs - before.runs, std::move(done_twice)};
}

}  // namespace stillclick
