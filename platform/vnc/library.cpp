#include "platform/vnc/library.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include "base/errors.hpp"
#include "platform/remote.hpp"

namespace stillclick {
namespace {

constexpr const char* gvnc_package = "libgvnc-1.0-0";

void* gvnc() {
    static void* const library = dlopen("libgvnc-1.0.so.0", RTLD_NOW);
    return library;
}

}  // namespace

void* vnc::find_function(const char* name) {
    void* const function = gvnc() != nullptr ? dlsym(gvnc(), name) : nullptr;
    if (function == nullptr) throw MachineError(fmt::format("VNC needs libgvnc: {}", install_command(gvnc_package)));
    return function;
}

Ability examine_remote() {
    if (gvnc() != nullptr) return {"VNC", true, false, "libgvnc"};
    return {"VNC", false, false, "libgvnc is missing", install_command(gvnc_package)};
}

}  // namespace stillclick
