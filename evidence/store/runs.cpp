#include "evidence/store/runs.hpp"

#include <fmt/core.h>

#include "base/log.hpp"
#include "evidence/store/blobs.hpp"
#include "evidence/store/chain.hpp"
#include "evidence/store/evidence.hpp"
#include "evidence/store/intent_log.hpp"

namespace stillclick {
namespace {

struct RunKey {
    int64_t id = 0;
    std::string uid;
};

void seal_run(Database& store, int64_t run, const RunResult& result) {
    std::vector<int64_t> unsealed;
    for (Rows step = store.query("SELECT number FROM steps WHERE run = ? AND digest IS NULL", {run}); step.next();) {
        unsealed.push_back(step.integer(0));
    }
    for (const int64_t number : unsealed) seal_step(store, run, number);
    store.execute(
        "UPDATE runs SET status = ?, reason = ?, message = ?, name = ?, row = ?, micros = ?, output = ? WHERE id = ?",
        {name_of(result.status), result.reason ? name_of(*result.reason) : SqlValue(), result.message, result.name,
         result.row, whole_microseconds(result.took), save_blob(store, result.app_output), run});
    store.execute("UPDATE runs SET ended = ? WHERE id = ?",
                  {extend_chain(store, "ended", ending_digest(store, run)), run});
}

/// Whether there was a log to copy. Throws LockedDatabase if the run is going on.
bool copy_intents(Database& store, const RunKey& run) {
    if (!exists(IntentLog::file_of(store.file(), run.uid))) return false;
    try {
        IntentLog(store.file(), run.uid).copy_to(store);
        return true;
    } catch (const DamagedDatabase& damage) {  // as a power cut can leave it; that must not cost the whole store
        log::debug("{}", damage.what());
        return false;
    }
}

RunResult interruption_of(Database& store, int64_t run, bool all_steps_known) {
    RunResult result{.status = Status::interrupted, .message = "the run was cut short"};
    result.took = std::chrono::microseconds(*store.integer("SELECT sum(micros) FROM steps WHERE run = ?", {run}));
    Rows step = store.query("SELECT line, description FROM steps WHERE run = ? AND status = ? AND reason = ?",
                            {run, name_of(Status::interrupted), name_of(Reason::outcome_unknown)});
    while (step.next()) {
        result.reason = Reason::outcome_unknown;
        result.message += fmt::format("; the outcome of line {} ({}) is unknown", step.integer(0), step.text(1));
    }
    if (!all_steps_known) {
        result.reason = Reason::outcome_unknown;
        result.message += "; its intent log is missing or damaged, so later steps may have run";
    }
    return result;
}

class StoredRun final : public RunJournal {
public:
    StoredRun(const Database& store, const Version& version) : store_(store.file(), store.patience()) {
        store_.script("PRAGMA synchronous = NORMAL");
        Transaction transaction(store_);
        IntentLog::sweep(store_);
        insert(version);
        intents_.emplace(store_.file(), key_.uid);  // locked before anyone can see the run
        transaction.commit();
        writer_.emplace(store_);
    }

    ~StoredRun() override {
        if (!intents_) return;
        writer_.reset();
        intents_.reset();
        try {
            recover_runs(store_);
        } catch (const std::exception& error) {
            log::debug("the run is left for the next use of the store to end: {}", error.what());
        }
    }

    void step_began(const StepResult& step) override {
        open_steps_.push_back(++steps_begun_);
        intents_.value().note(current(Phase::began), step);
    }

    void about_to_act(const StepResult& step, const Screenshot& before) override {
        writer_->check();
        const StepState state = current(Phase::acting);
        intents_.value().note(state, step);
        writer_->add({state, step, before});
    }

    void step_ended(const StepResult& step, const Screenshot& before, const Screenshot& after) override {
        const StepState state = current(Phase::ended);
        open_steps_.pop_back();
        intents_.value().note(state, step);
        writer_->add({state, step, before, after});
    }

    Receipt end(const RunResult& result) override {
        writer_->finish();
        writer_->check();
        Transaction transaction(store_);
        if (!open_steps_.empty()) intents_.value().copy_to(store_);
        seal_run(store_, key_.id, result);
        Receipt receipt{key_.id, chain_head(store_)};
        transaction.commit();
        intents_.reset();
        IntentLog::remove(store_.file(), key_.uid);
        return receipt;
    }

private:
    void insert(const Version& version) {
        Rows row = store_.query("SELECT id, lower(hex(randomblob(16))) FROM versions WHERE hash = ? AND script = ?",
                                {version.hash, version.script});
        if (!row.next()) {
            throw MachineError(
                fmt::format("{}@{} is not in the store {}", version.script, version.number, store_.file().string()));
        }
        key_.uid = row.text(1);
        const Digest digest = beginning_digest(key_.uid, version_digest(version.script, version.hash));
        key_.id = store_.insert("INSERT INTO runs (uid, version, began, status) VALUES (?, ?, ?, 'running')",
                                {key_.uid, row.integer(0), extend_chain(store_, "began", digest)});
    }

    StepState current(Phase phase) const { return {key_.id, open_steps_.at(open_steps_.size() - 1), phase}; }

    Database store_;
    RunKey key_;
    std::optional<IntentLog> intents_;
    std::optional<EvidenceWriter> writer_;
    int64_t steps_begun_ = 0;
    std::vector<int64_t> open_steps_;  ///< more than one while a pop-up is dismissed in the middle of a step
};

std::vector<RunKey> open_runs(Database& store) {
    std::vector<RunKey> runs;
    for (Rows run = store.query("SELECT id, uid FROM runs WHERE ended IS NULL"); run.next();) {
        runs.push_back({run.integer(0), std::string(run.text(1))});
    }
    return runs;
}

}  // namespace

std::unique_ptr<RunJournal> start_run(const Database& store, const Version& version) {
    return std::make_unique<StoredRun>(store, version);
}

void recover_runs(Database& store) {
    if (open_runs(store).empty()) return;
    Transaction transaction(store);
    std::vector<RunKey> recovered;
    for (const RunKey& run : open_runs(store)) {
        try {
            const bool all_steps_known = copy_intents(store, run);
            seal_run(store, run.id, interruption_of(store, run.id, all_steps_known));
            recovered.push_back(run);
        } catch (const LockedDatabase&) {
            log::debug("run {} is going on", run.id);
        }
    }
    transaction.commit();
    for (const RunKey& run : recovered) IntentLog::remove(store.file(), run.uid);
}

}  // namespace stillclick
