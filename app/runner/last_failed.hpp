#pragma once

#include "app/runner/selection.hpp"

namespace stillclick {

/// Leaves the tests that did not pass when they last ran with this store. Throws UsageError if there is no store.
void keep_last_failed(std::vector<Test>& tests, const Library& library);

/// Notes these outcomes in a file beside the store. What is known of other tests stays.
void remember_failures(const std::vector<RunResult>& runs, Library& library);

}  // namespace stillclick
