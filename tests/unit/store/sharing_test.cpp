#include "evidence/store/history.hpp"
#include "evidence/store/merge.hpp"
#include "evidence/store/once_keys.hpp"
#include "evidence/store/verify.hpp"
#include "inspect.hpp"
#include "support/catch.hpp"

namespace stillclick::testing {
namespace {

void do_work(const std::filesystem::path& store, const std::string& key, const std::string& by) {
    const auto ledger = open_ledger(store, by);
    ledger->take(key);
    ledger->note(key, Work::done);
    ledger->release(key);
}

TEST_CASE("a merge names the keys that two stores did each for itself, and not those that they inherited") {
    const Project one;
    const Scratch elsewhere;
    do_work(one.file, "inherited", "flow.yaml");
    std::filesystem::copy_file(one.file, elsewhere / "two.db");
    do_work(one.file, "twice", "flow.yaml");
    do_work(elsewhere / "two.db", "twice", "other.yaml");
    do_work(elsewhere / "two.db", "once", "other.yaml");
    CHECK(merge_store(History(one.file).database(), History(elsewhere / "two.db").database()).done_twice ==
          std::vector<std::string>{"twice"});
}

}  // namespace
}  // namespace stillclick::testing
