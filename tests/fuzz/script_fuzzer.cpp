// A libFuzzer target for the script reader. scripts/fuzz builds and runs it.

#include <stdexcept>

#include "schema/files.hpp"
#include "schema/walk.hpp"
#include "schema/yaml.hpp"

namespace stillclick {
namespace {

/// Any text is either refused with a UsageError, or read as a script that can be written and read again.
void try_script(const std::string& text) {
    std::string written;
    try {
        written = write_script(read_script(text, "flow.yaml"));
        const MemoryPictures flows({{"flow:same.yaml", text}, {"flow:a.yaml", "format: 1\nsteps: {type: '${A}'}"}});
        walk(read_script(text, "flow.yaml", &flows), {.variable = [](const std::string& /*name*/) {}});
    } catch (const UsageError&) {
        if (written.empty()) return;
    }
    if (write_script(read_script(written, "written.yaml")) != written) throw std::logic_error("it changed: " + written);
}

}  // namespace
}  // namespace stillclick

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer names it.
extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
    stillclick::try_script({data, size});
    return 0;
}
