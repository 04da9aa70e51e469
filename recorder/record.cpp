#include "recorder/record.hpp"

#include "base/errors.hpp"
#include "base/log.hpp"
#include "platform/patience.hpp"
#include "platform/stop.hpp"
#include "recorder/listener.hpp"
#include "recorder/secret_filter.hpp"
#include "recorder/step_builder.hpp"

namespace stillclick {
namespace {

/// Has the builder take episodes, in order, on a thread of its own: reading and saving take longer than a frame.
class Desk {
public:
    Desk(StepBuilder& builder, SecretFilter& filter)
        : work_(std::async(std::launch::async, [this, &builder, &filter] { work(builder, filter); })) {}
    Desk(const Desk&) = delete;
    Desk& operator=(const Desk&) = delete;
    ~Desk() { close(); }

    void add(Episode episode) {
        const std::scoped_lock lock(mutex_);
        // A later episode tells all that a report on the way to it would.
        if (!waiting_.empty() && !waiting_.back().gesture) waiting_.pop_back();
        waiting_.push_back(std::move(episode));
        added_.notify_one();
    }

    bool has_failed() const { return work_.wait_for(0s) == std::future_status::ready; }

    /// Waits until all is written, and throws what the builder threw.
    void finish() {
        close();
        work_.get();
    }

private:
    void close() {
        const std::scoped_lock lock(mutex_);
        closed_ = true;
        added_.notify_one();
    }

    void work(StepBuilder& builder, SecretFilter& filter) {
        while (true) {
            std::unique_lock lock(mutex_);
            added_.wait(lock, [&] { return closed_ || !waiting_.empty(); });
            if (waiting_.empty()) return;
            Episode episode = std::move(waiting_.front());
            waiting_.pop_front();
            lock.unlock();
            builder.take(filter.applied(std::move(episode)));
        }
    }

    std::mutex mutex_;
    std::condition_variable added_;
    std::deque<Episode> waiting_;
    bool closed_ = false;
    std::future<void> work_;
};

void await_window(Desktop& desktop, Observer& observer, Duration timeout) {
    const Instant deadline = desktop.clock.now() + timeout;
    while (observer.look()->app_windows().empty() && !stop_requested()) {
        if (const auto ending = desktop.app.ended()) {
            throw UsageError("the app " + *ending + " before it showed a window\n" + desktop.app.output());
        }
        if (desktop.clock.now() >= deadline) throw UsageError("the app showed no window in time");
        desktop.screen.wait_for_change(deadline);
    }
}

}  // namespace

Script record(Desktop desktop, InputTap& tap, const RecordOptions& options) {
    Observer observer(desktop.screen, desktop.clock);
    await_window(desktop, observer, options.start_timeout);
    Reader reader;
    SecretFilter filter(options, reader);
    StepBuilder builder(filter.options(), reader);
    Desk desk(builder, filter);
    Listener listener(desktop, tap, observer, [&](Episode episode) { desk.add(std::move(episode)); });
    if (options.on_ready) options.on_ready();
    try {
        while (!stop_requested() && !desktop.app.ended() && !desk.has_failed()) listener.listen();
        clear_stop_request();
        const Patience patience(0s);
        listener.finish();

    } catch (const MachineError& error) {
        // Closing the sandbox's window is one way to end a recording.
        log::warning("the recording ends here: {}", error.what());
        listener.hand_on_the_rest();
    }
    desk.finish();
    return filter.applied(builder.script());
}

}  // namespace stillclick
