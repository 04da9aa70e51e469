#include <unistd.h>
#include "team.hpp"

namespace stillclick::testing {
namespace {

TEST_CASE_METHOD(Team, "a read-only store can be read and merged from, and a run on it points to --store") {
    using std::filesystem::perms;
    script("a.yaml");
    REQUIRE(run({"a.yaml"}).status == 0);
    std::filesystem::copy_file(program, folder / "stillclick");
    // No file is read-only to root.
    if (getuid() == 0) REQUIRE(call({"chown", "-R", "nobody", folder.path(), temporary.path()}).status == 0);
    const auto as_user = [&](Command words) {
        words.insert(words.begin(), "./stillclick");
        if (getuid() == 0) words.insert(words.begin(), {"setpriv", "--reuid=nobody"});
        return call(words);
    };
    permissions(folder / ".stillclick/store.db", GENERATE(perms::owner_read, perms::owner_read | perms::owner_write));
    permissions(folder / ".stillclick", perms::owner_read | perms::owner_exec);
    CHECK(as_user({"verify"}).status == 0);
    CHECK(has(as_user({"log"}).output, "passed"));
    CHECK(has(as_user({"merge", ".stillclick/store.db", "--store", "all.db"}).output, "1 new run"));
    CHECK(has(as_user({"run", "a.yaml"}).output, "read-only; name another with --store"));
    permissions(folder / ".stillclick", perms::owner_all);
}

}  // namespace
}  // namespace stillclick::testing
