#include "app/runner/once_store.hpp"

#include <fmt/core.h>
#include "base/errors.hpp"
#include "schema/walk.hpp"

namespace stillclick {
namespace {

bool has_once(const Script& script) {
    bool found = false;
    const Walker walker{.step = [&](const Step& step) { found |= step.once.has_value(); }};
    walk(script, walker);
    for (const auto& [path, flow] : script.flows) walk({.steps = flow.steps}, walker);
    return found;
}

}  // namespace

void check_store_for_once(const Source& source, const std::filesystem::path& store) {
    const std::filesystem::path folder = weakly_canonical(absolute(source.path)).parent_path();
    const std::filesystem::path own = (folder / nearest_store(folder)).lexically_normal();
    if (!exists(own) || weakly_canonical(own) == weakly_canonical(absolute(store)) || !has_once(source.script)) return;
    throw UsageError(fmt::format(
        "{} has a `once`, whose work may be noted in {}, and this run would use {}; name one with --store, or "
        "merge the first into the second and remove it",
        source.given, own.string(), store.string()));
}

}  // namespace stillclick
