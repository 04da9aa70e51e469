#pragma once

#include "schema/ledger.hpp"
#include "schema/result.hpp"

namespace stillclick {

/// One step's hold on its `once` key. If the step ends with its input unsent, the work is open again.
class Claim {
public:
    Claim(Ledger& ledger, std::string key, const StepResult& step)
        : ledger_(ledger), key_(std::move(key)), step_(step) {}
    Claim(const Claim&) = delete;
    Claim& operator=(const Claim&) = delete;
    ~Claim();

    Work take() { return work_ = ledger_.take(key_); }
    Work work() const { return work_; }
    /// Comes before the input.
    void intend();
    void settle(Work work);

private:
    Ledger& ledger_;
    std::string key_;
    const StepResult& step_;
    Work work_ = Work::busy;
    bool intended_ = false;
};

}  // namespace stillclick
