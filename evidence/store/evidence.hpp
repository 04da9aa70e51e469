#pragma once

#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>

#include "evidence/store/steps.hpp"
#include "evidence/store/tiles.hpp"
#include "schema/journal.hpp"

namespace stillclick {

struct Evidence {
    StepState state;
    StepResult step;
    Screenshot before;
    Screenshot after;
};

/// Hashes, compresses and stores steps on a thread of its own, several to a transaction.
class EvidenceWriter {
public:
    /// Nothing else may use the connection until finish() has returned.
    explicit EvidenceWriter(Database& database);
    ~EvidenceWriter() { finish(); }
    EvidenceWriter(const EvidenceWriter&) = delete;
    EvidenceWriter& operator=(const EvidenceWriter&) = delete;

    /// A step that has ended waits here while the queue is full. An intent never does.
    void add(Evidence evidence);
    /// Writes what is queued and ends the thread.
    void finish();
    /// Throws what made the thread give up, if anything did.
    void check();

private:
    void work();
    std::vector<Evidence> take_batch();
    void write(const std::vector<Evidence>& batch);

    Database& database_;
    Tiler tiler_;

    std::mutex mutex_;
    std::condition_variable changed_;
    std::vector<Evidence> queue_;
    size_t queued_bytes_ = 0;
    bool finishing_ = false;
    std::exception_ptr failure_;

    std::thread thread_;
};

}  // namespace stillclick
