#include "platform/win32/command_line.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "platform/common/starting.hpp"
#include "platform/win32/api.hpp"

namespace stillclick::win32 {
namespace {

/// A backslash is special only in a run that ends at a quotation mark.
std::string as_argument(const std::string& word) {
    if (!word.empty() && word.find_first_of(" \t\n\v\"") == std::string::npos) return word;
    std::string text = "\"";
    size_t backslashes = 0;
    for (const char letter : word) {
        if (letter == '"') text.append(backslashes + 1, '\\');
        backslashes = letter == '\\' ? backslashes + 1 : 0;
        text += letter;
    }
    return text.append(backslashes, '\\') + '"';
}

/// Windows does not mind the case of a variable's name, and most often spells this one Path.
std::string search_path_in(const Environment& environment) {
    const auto found = std::ranges::find(environment, "path", [](const auto& entry) { return lowered(entry.first); });
    return found == environment.end() ? "" : found->second;
}

}  // namespace

std::wstring command_line(const std::vector<std::string>& command) {
    std::string line;
    for (const std::string& word : command) line += (line.empty() ? "" : " ") + as_argument(word);
    return wide(line);
}

std::wstring environment_block(const Environment& environment) {
    // Windows wants them sorted without regard to case.
    std::map<std::wstring, std::wstring> sorted;
    for (const auto& [name, value] : environment) {
        std::wstring key = wide(name);
        CharUpperW(key.data());
        sorted[key] = wide(name) + L'=' + wide(value);
    }
    std::wstring block;
    for (const auto& [key, entry] : sorted) block.append(entry).push_back(0);
    return block + L'\0';
}

std::filesystem::path program_file(const std::vector<std::string>& command, const Environment& environment,
                                   const std::filesystem::path& folder) {
    std::filesystem::path name = command.front();
    if (name.has_parent_path()) name = absolute(folder / name).lexically_normal();
    // With a path that is empty, Windows would search the working folder.
    const std::wstring folders = wide(search_path_in(environment)) + L";NUL";
    std::wstring found(UNICODE_STRING_MAX_CHARS, 0);
    found.resize(SearchPathW(folders.c_str(), name.c_str(), L".exe", found.size(), found.data(), nullptr));
    if (found.empty()) throw cannot_start(command, make_error_code(std::errc::no_such_file_or_directory).message());
    // Windows would hand it to cmd, which would read the words as commands.
    const std::string ending = lowered(std::filesystem::path(found).extension().string());
    if (ending == ".bat" || ending == ".cmd") throw cannot_start(command, "a batch file needs cmd /c before it");
    return found;
}

}  // namespace stillclick::win32
