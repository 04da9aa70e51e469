#include "app/runner/library.hpp"
#include "app/runner/once_store.hpp"
#include "app/runner/script_writer.hpp"
#include "base/errors.hpp"
#include "base/files.hpp"
#include "base/image.hpp"
#include "support/catch.hpp"
#include "support/scratch.hpp"

namespace stillclick {
namespace {

const std::string any_script = "format: 1\napp: [ledger]\nsteps:\n  - click: Save\n";

std::vector<std::string> names_of_scripts(const std::filesystem::path& folder) {
    std::vector<std::string> names = scripts_named_by(folder.string());
    for (std::string& name : names) name = std::filesystem::path(name).lexically_relative(folder).generic_string();
    return names;
}

TEST_CASE("a folder's scripts are found whatever the case of their endings and keys") {
    const testing::Scratch folder;
    write_file(folder / "a.YAML", any_script);
    write_file(folder / "b.yaml", "Format: 1\nApp: [ledger]\nSteps: []\n");
    write_file(folder / "c.yaml", "Services: {}\n");
    CHECK(names_of_scripts(folder.path()) == std::vector<std::string>{"a.YAML", "b.yaml"});
}

TEST_CASE("links to folders are followed once, and a script's broken link is not passed over", "[posix]") {
    const testing::Scratch folder;
    write_file(folder / "t/own/a.yaml", any_script);
    write_file(folder / "other/b.yaml", any_script);
    std::filesystem::create_directory_symlink("own", folder / "t/alias");
    std::filesystem::create_directory_symlink("../other", folder / "t/linked");
    std::filesystem::create_directory_symlink("../t", folder / "other/back");
    std::filesystem::create_symlink("nowhere", folder / "t/gone.yaml");
    CHECK(names_of_scripts(folder / "t") == std::vector<std::string>{"gone.yaml", "linked/b.yaml", "own/a.yaml"});
}

TEST_CASE("the store is sought upwards, as far as the top of a checkout") {
    const testing::Scratch folder;
    const std::filesystem::path up = "..";
    write_file(folder / "a/b/file", "");
    write_file(folder / default_store, "");
    CHECK(nearest_store(folder.path()) == default_store);
    CHECK(nearest_store(folder / "a/b") == up / up / default_store);
    write_file(folder / "a/.git", "");
    CHECK(nearest_store(folder / "a/b") == up / default_store);
}

TEST_CASE("work that is done once is not run with another store than the script's own") {
    const testing::Scratch folder;
    Source source{.given = "sub/pay.yaml", .path = folder / "sub/pay.yaml"};
    source.script.steps = {{.action = Press{{.key = "enter"}}, .once = Template::literal("order-7")}};
    write_file(source.path, "");
    CHECK_NOTHROW(check_store_for_once(source, folder / default_store));
    write_file(folder / "sub" / default_store, "");
    CHECK_NOTHROW(check_store_for_once(source, folder / "sub" / default_store));
    CHECK_THROWS_WITH(check_store_for_once(source, folder / default_store), Catch::Contains("--store"));
    source.script.steps[0].once.reset();
    CHECK_NOTHROW(check_store_for_once(source, folder / default_store));
}

TEST_CASE("notes are not written before the pictures that they name") {
    const testing::Scratch folder;
    const Store store(folder / default_store);
    ScriptWriter writer(store, folder / "flow.yaml");
    writer.write(any_script, {});
    write_file(folder / "flow.pictures/b.png/in the way", "");
    CHECK_THROWS_AS(writer.write(any_script, {{"a.json", "{}"}, {"b.png", ""}}), MachineError);
    CHECK_FALSE(std::filesystem::exists(folder / "flow.pictures/a.json"));
}

TEST_CASE("a Git LFS pointer in place of a picture is named as one") {
    CHECK_THROWS_WITH(check_png("version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n"),
                      "it is a Git LFS pointer, and `git lfs pull` fetches the picture");
}

}  // namespace
}  // namespace stillclick
