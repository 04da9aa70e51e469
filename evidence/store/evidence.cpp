#include "evidence/store/evidence.hpp"

#include <fmt/format.h>

#include <utility>

#include "evidence/store/blobs.hpp"
#include "evidence/store/detail.hpp"

namespace stillclick {
namespace {

// A batch is written when it is this large or this old. A transaction for each step would take more processor time
// from the app and the X server than the player does.
constexpr size_t batch_bytes = size_t{8} << 20;
constexpr Duration batch_age = 50ms;
constexpr size_t queue_bytes = size_t{32} << 20;

size_t bytes_held(const Evidence& evidence) {
    size_t bytes = size_t{16} << 10;  // an allowance for the text, so that steps without pictures count too
    for (const Screenshot* screenshot : {&evidence.before, &evidence.after}) {
        for (const auto& pane : screenshot->panes) bytes += pane.pixels.total() * pane.pixels.elemSize();
    }
    return bytes;
}

struct TiledPane {
    std::string_view moment;
    int depth = 0;
    Rect box;
    TiledImage image;
};

/// The part of the work that needs no lock on the store.
struct PreparedStep {
    const Evidence& evidence;
    std::string detail;
    std::string log_micros;
    std::vector<TiledPane> panes;
};

PreparedStep prepare_step(const Evidence& evidence, Tiler& tiler) {
    const StepResult& step = evidence.step;
    std::vector<int64_t> times;
    times.reserve(step.log.size());
    for (const LogLine& line : step.log) times.push_back(whole_microseconds(line.after));
    PreparedStep prepared{evidence, step_detail_text(step), fmt::format("[{}]", fmt::join(times, ","))};

    const auto cut = [&](std::string_view moment, const Screenshot& screenshot) {
        for (int depth = 0; const auto& pane : screenshot.panes) {
            prepared.panes.push_back({moment, depth++, pane.box, tiler.cut(pane.pixels)});
        }
    };
    cut("before", evidence.before);
    cut("after", evidence.after);
    if (!step.difference.empty()) cut("difference", {{{bounds(step.difference), step.difference}}});
    return prepared;
}

void save_step(Database& database, const PreparedStep& prepared) {
    const StepState& state = prepared.evidence.state;
    save_summary(database, state, prepared.evidence.step);
    database.execute("UPDATE steps SET detail = ?, log_micros = ? WHERE run = ? AND number = ?",
                     {save_blob(database, prepared.detail), prepared.log_micros, state.run, state.number});
    database.execute("DELETE FROM panes WHERE run = ? AND step = ?", {state.run, state.number});
    for (const auto& [moment, depth, box, image] : prepared.panes) {
        database.execute("INSERT INTO panes VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                         {state.run, state.number, moment, depth, box.x, box.y, box.width, box.height,
                          save_picture(database, image)});
    }
    if (state.phase == Phase::ended) seal_step(database, state.run, state.number);
}

}  // namespace

EvidenceWriter::EvidenceWriter(Database& database) : database_(database), thread_([this] { work(); }) {}

void EvidenceWriter::add(Evidence evidence) {
    std::unique_lock lock(mutex_);
    if (evidence.state.phase == Phase::ended) {
        changed_.wait(lock, [&] { return queued_bytes_ < queue_bytes || failure_; });
    }
    if (failure_) return;
    const bool was_idle = queue_.empty();
    if (!was_idle && queue_.back().state.number == evidence.state.number) {  // it supersedes its own intent
        queued_bytes_ -= bytes_held(queue_.back());
        queue_.pop_back();
    }
    queued_bytes_ += bytes_held(evidence);
    queue_.push_back(std::move(evidence));
    const bool wake = was_idle || queued_bytes_ >= batch_bytes;
    lock.unlock();
    if (wake) changed_.notify_all();
}

void EvidenceWriter::finish() {
    {
        const std::lock_guard lock(mutex_);
        finishing_ = true;
    }
    changed_.notify_all();
    if (thread_.joinable()) thread_.join();
}

void EvidenceWriter::check() {
    const std::lock_guard lock(mutex_);
    if (failure_) std::rethrow_exception(failure_);
}

void EvidenceWriter::work() {
    try {
        for (;;) {
            const std::vector<Evidence> batch = take_batch();
            if (batch.empty()) return;
            write(batch);
        }
    } catch (...) {
        const std::lock_guard lock(mutex_);
        failure_ = std::current_exception();
        changed_.notify_all();
    }
}

std::vector<Evidence> EvidenceWriter::take_batch() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return finishing_ || !queue_.empty(); });
    changed_.wait_for(lock, batch_age, [&] { return finishing_ || queued_bytes_ >= batch_bytes; });
    queued_bytes_ = 0;
    changed_.notify_all();
    return std::exchange(queue_, {});
}

void EvidenceWriter::write(const std::vector<Evidence>& batch) {
    std::vector<PreparedStep> steps;
    steps.reserve(batch.size());
    for (const Evidence& evidence : batch) steps.push_back(prepare_step(evidence, tiler_));
    Transaction transaction(database_);
    for (const PreparedStep& step : steps) save_step(database_, step);
    transaction.commit();
}

}  // namespace stillclick
