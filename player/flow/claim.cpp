#include "player/flow/claim.hpp"

#include "base/errors.hpp"
#include "base/log.hpp"

namespace stillclick {

Claim::~Claim() {
    try {
        if (intended_ && !step_.sent) settle(Work::open);
        if (work_ != Work::busy) ledger_.release(key_);
    } catch (const MachineError& error) {
        log::warning("cannot let go of the key {}: {}", key_, error.what());
    }
}

void Claim::intend() {
    settle(Work::unknown);
    intended_ = true;
}

void Claim::settle(Work work) {
    if (work != work_) ledger_.note(key_, work);
    work_ = work;
}

}  // namespace stillclick
