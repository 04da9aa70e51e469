#pragma once

#include <functional>

#include "evidence/store/database.hpp"
#include "evidence/store/store.hpp"
#include "support/scratch.hpp"

namespace stillclick::testing {

/// A project folder with a store that holds one version of one script.
struct Project {
    Scratch folder;
    std::filesystem::path file = folder / default_store;
    Version version = open().add_version(folder / "flow.yaml", "steps: []\n", {});

    Store open(Duration patience = 60s) const { return Store(file, patience); }
    /// The rows as the sqlite3 program prints them, without the last newline.
    std::string select(std::string_view sql, Database::Parameters parameters = {}) const;
    /// Reads pictures back by the format in docs/store.md.
    Screenshot screenshot(int64_t run, int64_t step, std::string_view moment) const;
    /// Checks the file, every blob and every digest, and that each entry of the chain has its record.
    void verify() const;
};

/// A click with the guards and the log of a real one.
StepResult passed_click(int line);

/// A calculator's keypad on which the key for `count` is lit and the display shows that number.
Screenshot keypad(int count);

bool same(const Screenshot& a, const Screenshot& b);

/// Tells the journal of one click, and calls `send` where the player would send the input.
void click(
    Journal& journal, int line, const Screenshot& before = {}, const Screenshot& after = {},
    const std::function<void()>& send = [] {});

}  // namespace stillclick::testing
