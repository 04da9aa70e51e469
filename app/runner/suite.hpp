#pragma once

#include "app/runner/replay.hpp"

namespace stillclick {

struct SuiteOptions {
    int workers = 1;
    int retries = 0;
    int most_failures = 0;          ///< after which no test is started; 0 for no limit
    std::optional<Duration> limit;  ///< on the whole suite
};

/// An outcome for each test, in their order. One that was never started is `skipped`.
std::vector<Replayed> run_suite(const std::vector<Test>& tests, const SuiteOptions& suite, const ReplayOptions& options,
                                Library& library, Console& console);

}  // namespace stillclick
