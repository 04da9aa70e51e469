#include "platform/checkup.hpp"

#include <fmt/core.h>

#include "base/errors.hpp"
#include "platform/win32/camera.hpp"
#include "platform/win32/gate.hpp"
#include "platform/win32/processes.hpp"

namespace stillclick {
namespace win32 {
namespace {

Ability desktop_ability() try {
    require_input_desktop();
    Camera().shoot({0, 0, 1, 1});
    const Size size = virtual_screen().size();
    return {"desktop", true, true,
            fmt::format("{}x{} pixels on {} monitor(s)", size.width, size.height, GetSystemMetrics(SM_CMONITORS))};
} catch (const MachineError& error) {
    return {"desktop", false, true, error.what()};
}

}  // namespace
}  // namespace win32

/// Windows has no command for it. The packages that may be missing are models for OCR.
std::string install_command(std::string_view packages) {
    return fmt::format("put the .traineddata file of {} into the folder tessdata beside stillclick.exe", packages);
}

std::vector<Ability> examine_platform() {
    const bool utf8 = GetACP() == CP_UTF8;
    const bool elevated = win32::integrity_of(GetCurrentProcessId()) >= DWORD{SECURITY_MANDATORY_HIGH_RID};
    return {win32::desktop_ability(),
            {"UTF-8", utf8, true, utf8 ? "arguments and file names" : "it needs Windows 10, version 1903, or later"},
            {"accessibility", true, false, "MSAA; UI Automation is not used"},
            {"elevated apps", elevated, false, elevated ? "stillclick is elevated too" : "Windows blocks input to them",
             elevated ? "" : "run stillclick as administrator"},
            {"sandbox", false, false, "Windows has none, so apps run on this desktop, one at a time"}};
}

}  // namespace stillclick
