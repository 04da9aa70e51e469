#include "platform/posix/process_table.hpp"

#include <dirent.h>
#include <fcntl.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <map>
#include <memory>

#include <fstream>
#include "platform/posix/descriptor.hpp"

namespace stillclick::posix {
namespace {

struct Status {
    std::string name;
    char state = 'X';
    int parent = 0;
};

std::string folder_of(int process) { return "/proc/" + std::to_string(process); }

/// The file reads "12 (name) S 1 ...", where the name may hold anything.
Status status_in(const std::string& folder) {
    const Descriptor file(open((folder + "/stat").c_str(), O_RDONLY | O_CLOEXEC));
    std::array<char, 256> buffer{};
    if (read(file.get(), buffer.data(), buffer.size() - 1) <= 0) return {};
    const std::string_view line = buffer.data();
    const size_t start = line.find('(') + 1;
    const size_t end = line.rfind(')');
    if (end == std::string_view::npos || end + 4 >= line.size()) return {};
    return {std::string(line.substr(start, end - start)), line[end + 2], std::atoi(&line[end + 4])};
}

std::vector<int> numbers_in(const std::string& folder) {
    std::vector<int> numbers;
    const std::unique_ptr<DIR, int (*)(DIR*)> listing(opendir(folder.c_str()), closedir);
    if (!listing) return numbers;
    while (const dirent* entry = readdir(listing.get())) {
        if (const int number = std::atoi(entry->d_name)) numbers.push_back(number);
    }
    return numbers;
}

}  // namespace

bool descends_from(int process, int ancestor) {
    while (process > 0 && process != ancestor) process = status_in(folder_of(process)).parent;
    return process > 0;
}

std::vector<int> descendants_of(int ancestor) {
    std::map<int, std::vector<int>> children;
    for (const int process : numbers_in("/proc")) children[status_in(folder_of(process)).parent].push_back(process);
    std::vector<int> found = std::move(children[ancestor]);
    for (size_t next = 0; next < found.size(); ++next) {
        const std::vector<int> more = std::move(children[found[next]]);
        found.insert(found.end(), more.begin(), more.end());
    }
    return found;
}

std::string name_of(int process) { return status_in(folder_of(process)).name; }

bool asleep(int process) {
    const std::string threads = folder_of(process) + "/task/";
    return std::ranges::all_of(numbers_in(threads), [&](int thread) {
        return std::string_view("SZX").find(status_in(threads + std::to_string(thread)).state) !=
               std::string_view::npos;
    });
}

std::optional<Duration> running_time(int process) {
    if (status_in(folder_of(process)).state != 'R') return {};
    int64_t nanoseconds = 0;
    std::ifstream(folder_of(process) + "/schedstat") >> nanoseconds;
    // Not every kernel keeps count.
    if (nanoseconds == 0) return {};
    return std::chrono::nanoseconds(nanoseconds);
}

}  // namespace stillclick::posix
