#include "evidence/store/verify.hpp"

#include <fmt/core.h>

#include <functional>
#include <set>
#include <unordered_map>
#include <unordered_set>

#include "evidence/store/blobs.hpp"
#include "evidence/store/chain.hpp"
#include "evidence/store/tiles.hpp"
#include "evidence/store/versions.hpp"

namespace stillclick {
namespace {

struct Fault : std::runtime_error {
    using std::runtime_error::runtime_error;
};

bool reads_well(const std::function<void()>& read) try {
    read();
    return true;
} catch (const DamagedDatabase&) {
    return false;
}

/// Walks the chain from its start, so the first Fault is the earliest.
class Verifier {
public:
    explicit Verifier(Database& store) : store_(store) {}

    void check_all() {
        index_records();
        Rows entry = store_.query("SELECT id, link, parent, time, kind, subject FROM chain ORDER BY id");
        while (entry.next()) {
            check_link(entry);
            check_record(entry);
        }
        // All entries lead to the head. Any other was slipped in.
        if (tips_.size() > 1) throw Fault(fmt::format("{} does not lead to the head", name_of_entry(*tips_.begin())));
        check_strays();
    }

private:
    struct RunPlace {
        int64_t id = 0;
        std::string name;
    };

    void index_records() {
        Rows version = store_.query(R"(
            SELECT script, number, hash, added, number = row_number() OVER (PARTITION BY script ORDER BY added)
            FROM versions)");
        while (version.next()) {
            const Version each{version.string(0), version.small(1), version.string(2)};
            versions_[version.integer(3)] = {each, version.integer(4) != 0};
        }
        Rows run = store_.query(
            "SELECT runs.id, began, ended, script, number FROM runs LEFT JOIN versions ON versions.id = version");
        while (run.next()) {
            const RunPlace place{run.integer(0),
                                 fmt::format("run {} ({}@{})", run.integer(0), run.text(3), run.integer(4))};
            runs_[run.integer(1)] = place;
            if (!run.is_null(2)) runs_[run.integer(2)] = place;
        }
        for (Rows row = store_.query("SELECT entry FROM pruned JOIN chain ON id = pruning WHERE kind = 'pruned'");
             row.next();) {
            pruned_.insert(row.integer(0));
        }
    }

    std::string name_of_entry(int64_t id) const {
        std::string name = fmt::format("entry {} of the chain", id);
        if (const auto run = runs_.find(id); run != runs_.end()) name += ", for " + run->second.name + ",";
        if (const auto found = versions_.find(id); found != versions_.end()) {
            name += fmt::format(", for {}@{},", found->second.first.script, found->second.first.number);
        }
        return name;
    }

    void check_link(const Rows& entry) {
        const int64_t id = entry.integer(0);
        const auto link = link_digest(entry.value(2), entry.value(3), entry.value(4), entry.value(5));
        if (!is_digest(entry.value(1), link)) throw Fault(name_of_entry(id) + " was changed");
        if (!entry.is_null(2)) follow(id, entry.value(2));
        if (entry.text(4) == "merged") follow(id, entry.value(5));
        tips_.insert(id);
    }

    void follow(int64_t id, const SqlValue& link) {
        const auto earlier = store_.integer("SELECT id FROM chain WHERE link = ?", {link});
        if (!earlier) throw Fault(fmt::format("what came before {} was removed or changed", name_of_entry(id)));
        if (*earlier > id) {
            throw Fault(fmt::format("{} was reordered: it belongs after entry {}", name_of_entry(id), *earlier));
        }
        tips_.erase(*earlier);
    }

    void check_record(const Rows& entry) {
        const int64_t id = entry.integer(0);
        const std::string_view kind = entry.text(4);
        const SqlValue subject = entry.value(5);
        const auto run = runs_.find(id);
        if (kind == "version" && versions_.contains(id)) {
            check_version(id, subject);
            known_versions_.insert(entry.string(5));
        } else if (kind == "began" && run != runs_.end()) {
            check_beginning(run->second, id, subject);
        } else if (kind == "ended" && run != runs_.end()) {
            check_ending(run->second, subject);
        } else if (kind == "pruned") {
            if (is_digest(subject, pruning_digest(store_, id))) return;
            throw Fault(fmt::format("the list of the runs that were pruned at {} was changed", entry.text(3)));
        } else if (kind == "version") {
            if (known_versions_.contains(entry.string(5))) return;  // a merged store had it too
            throw Fault(fmt::format("the version that was added at {} (entry {}) was removed", entry.text(3), id));
        } else if (kind != "merged" && !pruned_.contains(id)) {
            throw Fault(fmt::format("the run that {} at {} (entry {}, after run {}) was removed", kind, entry.text(3),
                                    id, last_run_));
        }
    }

    void check_version(int64_t id, const SqlValue& subject) {
        const auto& found = versions_.at(id);
        const Version& version = found.first;
        const std::string name = fmt::format("version {}@{}", version.script, version.number);
        if (!is_digest(subject, version_digest(version.script, version.hash)) ||
            !reads_well([&] { load_version(store_, version); })) {
            throw Fault(name + " was changed");
        }
        if (!found.second) throw Fault(name + " was reordered");
    }

    void check_beginning(const RunPlace& run, int64_t entry, const SqlValue& subject) {
        Rows row = store_.query(R"(
            SELECT uid, script, hash, ended IS NULL, ended IS NULL AND status != 'running'
            FROM runs LEFT JOIN versions ON versions.id = version WHERE runs.id = ? AND began = ?)",
                                {run.id, entry});
        if (!row.next() || row.integer(4) != 0 ||
            !is_digest(subject, beginning_digest(row.text(0), version_digest(row.text(1), row.text(2))))) {
            throw Fault(run.name + " was changed");
        }
        if (run.id < last_run_)
            throw Fault(fmt::format("{} was reordered: it began after run {}", run.name, last_run_));
        last_run_ = run.id;
        check_steps(run, row.integer(3) != 0);
    }

    void check_steps(const RunPlace& run, bool going_on) {
        Rows step =
            store_.query("SELECT number, line, digest, detail FROM steps WHERE run = ? ORDER BY number", {run.id});
        for (int64_t expected = 1; step.next(); ++expected) {
            const int64_t number = step.integer(0);
            if (going_on && step.is_null(2)) continue;
            if (!going_on && number > expected)
                throw Fault(fmt::format("step {} of {} was removed", expected, run.name));
            const std::string name = fmt::format("step {} (line {}) of {}", number, step.integer(1), run.name);
            Rows pane = store_.query("SELECT moment, picture FROM panes WHERE run = ? AND step = ?", {run.id, number});
            while (pane.next()) {
                if (picture_holds(pane.integer(1))) continue;
                throw Fault(fmt::format("the {} picture of {} was changed or removed", pane.text(0), name));
            }
            if (!is_digest(step.value(2), step_digest(store_, run.id, number)) ||
                (!step.is_null(3) && !blob_holds(step.integer(3)))) {
                throw Fault(name + " was changed");
            }
        }
    }

    void check_ending(const RunPlace& run, const SqlValue& subject) {
        if (!blob_holds(store_.integer("SELECT output FROM runs WHERE id = ?", {run.id}).value())) {
            throw Fault(fmt::format("the app's output in {} was changed or removed", run.name));
        }
        if (!is_digest(subject, ending_digest(store_, run.id))) {
            throw Fault(run.name + " was changed, in its outcome or in the steps that it has");
        }
    }

    /// What the walk does not come upon: records without an entry, and bytes that no record uses.
    void check_strays() {
        Rows stray = store_.query(R"(
            SELECT 'version ' || script || '@' || number FROM (SELECT *, count(*) OVER (PARTITION BY added) AS n FROM versions)
            WHERE n > 1 OR (SELECT kind FROM chain WHERE chain.id = added) IS NOT 'version'
            UNION ALL
            SELECT 'run ' || id FROM (SELECT *, count(*) OVER (PARTITION BY began) AS n,
                                      count(ended) OVER (PARTITION BY ended) AS m FROM runs)
            WHERE n > 1 OR m > 1 OR (SELECT kind FROM chain WHERE chain.id = began) IS NOT 'began'
               OR (ended IS NOT NULL AND (SELECT kind FROM chain WHERE chain.id = ended) IS NOT 'ended'))");
        if (stray.next())
            throw Fault(fmt::format("{} was slipped in, or its entry in the chain removed", stray.text(0)));
        if (store_.integer("SELECT 1 FROM sqlite_sequence WHERE name = 'runs' AND "
                           "seq > (SELECT count(*) FROM chain WHERE kind = 'began')")) {
            throw Fault(fmt::format("what came after run {} was removed, with the end of the chain", last_run_));
        }
        if (Rows row = store_.query("PRAGMA foreign_key_check"); row.next()) {
            throw Fault(fmt::format("a row of {} has lost its row of {}", row.text(0), row.text(2)));
        }
        for (Rows row = store_.query("SELECT id FROM pictures"); row.next();) {
            if (!picture_holds(row.integer(0))) throw Fault(fmt::format("picture {} was changed", row.integer(0)));
        }
        for (Rows row = store_.query("SELECT id FROM blobs"); row.next();) {
            if (!blob_holds(row.integer(0))) throw Fault(fmt::format("blob {} was changed", row.integer(0)));
        }
        if (Rows row = store_.query("PRAGMA integrity_check(1)"); row.next() && row.text(0) != "ok") {
            throw DamagedDatabase(store_.file(), row.text(0));
        }
    }

    bool blob_holds(int64_t id) {
        return !seen_blobs_.insert(id).second || reads_well([&] { load_blob(store_, id); });
    }

    bool picture_holds(int64_t id) {
        if (!seen_pictures_.insert(id).second) return true;
        StoredPicture picture;
        return reads_well([&] { picture = load_picture(store_, id); }) &&
               std::ranges::all_of(picture.tiles, [&](const auto& tile) { return blob_holds(tile.blob); });
    }

    Database& store_;
    std::unordered_map<int64_t, std::pair<Version, bool>> versions_;  ///< by entry, and whether its number is in order
    std::unordered_map<int64_t, RunPlace> runs_;                      ///< by either of its entries
    std::unordered_set<int64_t> pruned_, seen_blobs_, seen_pictures_;
    std::unordered_set<std::string> known_versions_;
    std::set<int64_t> tips_;  ///< the entries that no later one has named yet
    int64_t last_run_ = 0;
};

void check_head(Database& store, const std::string& head) {
    if (store.integer("SELECT 1 FROM chain WHERE lower(hex(link)) LIKE ? || '%'", {head})) return;
    throw Fault(fmt::format("the chain does not hold {}: it was cut short or rewritten, or is another store's", head));
}

}  // namespace

Verification verify_store(Database& store, const std::vector<std::string>& heads) try {
    const auto snapshot = Transaction::snapshot(store);
    Verifier(store).check_all();
    for (const std::string& head : heads) check_head(store, head);
    const auto count = [&](std::string_view table) {
        return store.integer(fmt::format("SELECT count(*) FROM {}", table)).value();
    };
    return {std::nullopt, chain_head(store), count("versions"), count("runs"), count("steps"), count("pictures")};
} catch (const Fault& fault) {
    return {fault.what()};
} catch (const DamagedDatabase& damage) {
    return {damage.what()};
}

}  // namespace stillclick
