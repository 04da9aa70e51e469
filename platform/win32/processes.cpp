#include "platform/win32/processes.hpp"

#include <tlhelp32.h>

#include <array>
#include <bit>
#include <filesystem>
#include <map>

namespace stillclick::win32 {
namespace {

std::optional<uint64_t> birth_of(int process) {
    FILETIME created{};
    FILETIME unused{};
    if (!GetProcessTimes(open_process(process).get(), &created, &unused, &unused, &unused)) return std::nullopt;
    return std::bit_cast<uint64_t>(created);
}

std::map<int, int> parents_by_process() {
    std::map<int, int> parents;
    const Handle table = handle_or_null(CreateToolhelp32Snapshot(TH32CS_SNAPPROCESS, 0));
    PROCESSENTRY32W entry{.dwSize = sizeof entry};
    for (bool more = Process32FirstW(table.get(), &entry); more; more = Process32NextW(table.get(), &entry)) {
        parents[entry.th32ProcessID] = entry.th32ParentProcessID;
    }
    return parents;
}

}  // namespace

Handle open_process(int process) {
    return Handle(OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION | SYNCHRONIZE, FALSE, process));
}

std::string program_of(int process) {
    std::wstring file(UNICODE_STRING_MAX_CHARS, 0);
    DWORD length = file.size();
    if (!QueryFullProcessImageNameW(open_process(process).get(), 0, file.data(), &length)) return {};
    return narrow(std::filesystem::path(file.substr(0, length)).stem().native());
}

bool descends_from(int process, int ancestor) {
    if (process == ancestor) return true;
    for (std::map<int, int> parents = parents_by_process(); const auto entry = parents.extract(process);) {
        // The number of a parent that has ended may since have gone to a stranger, who is younger than the child.
        const auto parent_born = birth_of(entry.mapped());
        if (!parent_born || parent_born > birth_of(process)) return false;
        process = entry.mapped();
        if (process == ancestor) return true;
    }
    return false;
}

std::optional<DWORD> integrity_of(int process) {
    HANDLE opened = nullptr;
    if (!OpenProcessToken(open_process(process).get(), TOKEN_QUERY, &opened)) return std::nullopt;
    const Handle token(opened);
    struct {
        TOKEN_MANDATORY_LABEL head;
        std::array<BYTE, SECURITY_MAX_SID_SIZE> room;
    } label{};
    DWORD size = 0;
    if (!GetTokenInformation(token.get(), TokenIntegrityLevel, &label, sizeof label, &size)) return std::nullopt;
    return *GetSidSubAuthority(label.head.Label.Sid, *GetSidSubAuthorityCount(label.head.Label.Sid) - 1);
}

}  // namespace stillclick::win32
