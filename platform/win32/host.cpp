#include "platform/host.hpp"

#include <fcntl.h>
#include <io.h>

#include <cstdio>

#include "platform/environment.hpp"
#include "platform/person.hpp"
#include "platform/win32/api.hpp"

namespace stillclick {
namespace {

/// The console outlives this process, and so gets its settings back.
class Utf8Console {
public:
    Utf8Console() {
        SetConsoleOutputCP(CP_UTF8);
        if (GetConsoleMode(output_, &mode_)) SetConsoleMode(output_, mode_ | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
    }

    ~Utf8Console() {
        std::fflush(nullptr);
        SetConsoleMode(output_, mode_);
        SetConsoleOutputCP(code_page_);
    }

private:
    HANDLE output_ = GetStdHandle(STD_OUTPUT_HANDLE);
    UINT code_page_ = GetConsoleOutputCP();
    DWORD mode_ = 0;
};

}  // namespace

bool has_sandbox() { return false; }

/// Arguments and file names are UTF-8 by the program's manifest.
void prepare_standard_streams() {
    static const Utf8Console console;
    for (FILE* stream : {stdin, stdout, stderr}) _setmode(_fileno(stream), _O_BINARY);
}

bool started_from_terminal() {
    DWORD mode = 0;
    return GetConsoleMode(GetStdHandle(STD_INPUT_HANDLE), &mode);
}

Environment current_environment() {
    Environment environment;
    const win32::Owned<wchar_t*, FreeEnvironmentStringsW> block(GetEnvironmentStringsW());
    for (const wchar_t* entry = block.get(); entry != nullptr && *entry != 0; entry += wcslen(entry) + 1) {
        const std::string text = win32::narrow(entry);
        // The shell keeps each drive's working folder under a name that starts with the sign.
        const size_t equals = text.find('=', 1);
        if (equals != std::string::npos) environment.emplace(text.substr(0, equals), text.substr(equals + 1));
    }
    return environment;
}

}  // namespace stillclick
