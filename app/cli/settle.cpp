#include <fmt/core.h>

#include <algorithm>
#include <iostream>

#include "app/cli/command.hpp"
#include "base/errors.hpp"
#include "evidence/store/once_keys.hpp"

namespace stillclick {
namespace {

class SettleCommand : public Command {
public:
    Help help() const override {
        return {"settle", "List the keys of steps with `once`, or say whether the work of one was done",
                "stillclick settle --done pay-invoice-13"};
    }

    std::vector<Option> options() override {
        return {{"--done", "KEY", "Its work was done, so runs skip the step", &done_},
                {"--not-done", "KEY", "Its work was not done, so the next run sends the step", &not_done_},
                store_option()};
    }

    Ending run() override {
        if (done_ && not_done_) throw UsageError("give --done or --not-done, not both");
        if (!std::filesystem::exists(store_file())) throw UsageError("there is no store " + store_file().string());
        const Store is_usable(store_file());
        const std::vector<OnceKey> keys = once_keys(store_file());
        if (done_ || not_done_) {
            settle(done_ ? *done_ : *not_done_, keys);
            return Ending::passed;
        }
        for (const auto& [key, work, time, by] : keys) {
            std::cout << fmt::format("{:<7}  {:.19} UTC  {}  ({})\n", work, time, key, by);
        }
        if (keys.empty()) std::cout << "No key is done or unknown.\n";
        return Ending::passed;
    }

private:
    void settle(const std::string& key, const std::vector<OnceKey>& keys) const {
        // A slip in the key must not pass for having settled it.
        if (std::ranges::count(keys, key, &OnceKey::key) == 0) {
            throw UsageError(
                fmt::format("the key {} is neither done nor unknown; `stillclick settle` lists those", key));
        }
        const auto ledger = open_ledger(store_file(), "stillclick settle");
        if (ledger->take(key) == Work::busy) throw UsageError(fmt::format("a run is at work on {} just now", key));
        ledger->note(key, done_ ? Work::done : Work::open);
        ledger->release(key);
        std::cout << fmt::format("{} is {}.\n", key, done_ ? "done" : "not done");
    }

    std::optional<std::string> done_, not_done_;
};

}  // namespace

std::unique_ptr<Command> settle_command() { return std::make_unique<SettleCommand>(); }

}  // namespace stillclick
