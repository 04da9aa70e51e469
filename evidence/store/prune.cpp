#include "evidence/store/prune.hpp"

#include <algorithm>

#include "evidence/store/chain.hpp"

namespace stillclick {
namespace {

int64_t choose_doomed_runs(Database& store, const PruneRules& rules) {
    store.script("DROP TABLE IF EXISTS temp.doomed; CREATE TEMP TABLE doomed (run INTEGER PRIMARY KEY, began, ended)");
    store.execute(R"(
        INSERT INTO doomed SELECT run, began, ended FROM (
            SELECT runs.id AS run, began, ended, time,
                   row_number() OVER (PARTITION BY script ORDER BY time DESC, runs.id DESC) AS place
            FROM runs JOIN versions ON versions.id = version JOIN chain ON chain.id = began WHERE ended IS NOT NULL)
        WHERE place > ?1 AND (?2 IS NULL OR (julianday('now') - julianday(time)) * 86400 >= ?2))",
                  {rules.keep.value_or(0), rules.older_than ? SqlValue(rules.older_than->count()) : SqlValue()});
    return store.integer("SELECT count(*) FROM doomed").value();
}

/// The runs' entries stay, so the chain is whole, and a new one names them, so their records may be missing.
void chain_the_pruning(Database& store) {
    const int64_t next_entry = store.integer("SELECT max(id) + 1 FROM chain").value();
    store.execute("INSERT INTO pruned SELECT ?1, began FROM doomed UNION ALL SELECT ?1, ended FROM doomed",
                  {next_entry});
    extend_chain(store, "pruned", pruning_digest(store, next_entry));
}

constexpr const char* remove_doomed_runs = R"(
    DELETE FROM panes WHERE run IN (SELECT run FROM doomed);
    DELETE FROM steps WHERE run IN (SELECT run FROM doomed);
    DELETE FROM runs WHERE id IN (SELECT run FROM doomed);
    DELETE FROM pictures WHERE id NOT IN (SELECT picture FROM panes);
    DELETE FROM blobs WHERE id NOT IN (
        SELECT content FROM files
        UNION ALL SELECT output FROM runs WHERE output IS NOT NULL
        UNION ALL SELECT detail FROM steps WHERE detail IS NOT NULL
        UNION ALL SELECT value FROM pictures, json_each(tiles)))";

}  // namespace

Pruning prune_store(Database& store, const PruneRules& rules) {
    const int64_t size = store.bytes();
    Transaction transaction(store);
    const int64_t runs = choose_doomed_runs(store, rules);
    if (rules.dry_run) return {runs};
    if (runs > 0) {
        chain_the_pruning(store);
        store.script(remove_doomed_runs);
    }
    transaction.commit();
    // There are free pages also after a pruning that was cut short here.
    if (runs > 0 || store.integer("PRAGMA freelist_count") > 0) store.script("VACUUM; PRAGMA wal_checkpoint(TRUNCATE)");
    return {runs, std::max<int64_t>(0, size - store.bytes())};
}

}  // namespace stillclick
