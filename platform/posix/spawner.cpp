#include "platform/posix/spawner.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <map>
#include "platform/posix/wait.hpp"

namespace stillclick::posix {
namespace {

/// Under a name of their own, helpers are still there to clean up after `killall -9 stillclick`.
constexpr const char* helper_name = "click-helper";
constexpr int spawner_socket = 3;
constexpr size_t most_descriptors = 16;
/// The descriptors that each request begins with. Those of its orders follow.
enum Slot : size_t { orders_slot, folder_slot, end_slot, slot_count };

/// A message of one number, which carries descriptors.
struct Packet {
    Packet() = default;
    Packet(const Packet&) = delete;
    Packet& operator=(const Packet&) = delete;

    int64_t number = 0;
    iovec content{&number, sizeof number};
    alignas(cmsghdr) std::array<char, CMSG_SPACE(most_descriptors * sizeof(int))> control{};
    msghdr header{
        .msg_iov = &content, .msg_iovlen = 1, .msg_control = control.data(), .msg_controllen = control.size()};
};

void close_all_but(std::vector<int> kept) {
    std::ranges::sort(kept);
    int first = 0;
    for (const int descriptor : kept) {
        for (; first < descriptor; ++first) close(first);
        first = descriptor + 1;
    }
    closefrom(first);
}

/// Both processes run one file, but at different addresses, so a job is named by its distance from this function.
intptr_t origin_of_jobs() { return reinterpret_cast<intptr_t>(&origin_of_jobs); }

Descriptor file_with(std::string_view bytes) {
    Descriptor file(memfd_create("orders", MFD_CLOEXEC));
    while (!bytes.empty()) {
        const ssize_t count = write(file.get(), bytes.data(), bytes.size());
        if (count <= 0) fail("give a helper its orders");
        bytes.remove_prefix(count);
    }
    return file;
}

std::string content_of(int file) {
    std::string bytes(lseek(file, 0, SEEK_END), '\0');
    if (pread(file, bytes.data(), bytes.size(), 0) != std::ssize(bytes)) fail("read orders");
    close(file);
    return bytes;
}

[[noreturn]] void become_helper(int64_t job, const std::vector<int>& descriptors) try {
    setsid();
    close_all_but(descriptors);
    if (fchdir(descriptors[folder_slot]) != 0 && chdir("/") != 0) _exit(1);
    close(descriptors[folder_slot]);
    Orders envelope(content_of(descriptors[orders_slot]), {});
    clearenv();
    for (const auto& [name, value] : envelope.environment()) setenv(name.c_str(), value.c_str(), 1);
    Orders orders(envelope.text(), {descriptors.begin() + slot_count, descriptors.end()});
    reinterpret_cast<Job>(origin_of_jobs() + job)(orders);  // NOLINT(performance-no-int-to-ptr)
    _exit(0);
} catch (...) {
    _exit(1);
}

/// Answers each request with a process id, or with minus errno, until the socket is closed.
void serve_requests() {
    sigset_t child;
    sigemptyset(&child);
    sigaddset(&child, SIGCHLD);
    signal(SIGCHLD, SIG_DFL);
    const Descriptor deaths(signalfd(-1, &child, SFD_NONBLOCK));
    std::map<pid_t, Descriptor> ends;
    while (wait_readable({spawner_socket, deaths.get()}, no_limit)) {
        signalfd_siginfo death{};
        [[maybe_unused]] const auto taken = read(deaths.get(), &death, sizeof death);
        for (pid_t gone = 0; (gone = waitpid(-1, nullptr, WNOHANG)) > 0;) ends.erase(gone);
        if (!readable(spawner_socket)) continue;

        Packet request;
        if (recvmsg(spawner_socket, &request.header, MSG_CMSG_CLOEXEC) <= 0) return;
        const cmsghdr* rights = CMSG_FIRSTHDR(&request.header);
        if (rights == nullptr || (request.header.msg_flags & MSG_CTRUNC) != 0) return;
        std::vector<int> descriptors((rights->cmsg_len - CMSG_LEN(0)) / sizeof(int));
        std::memcpy(descriptors.data(), CMSG_DATA(rights), descriptors.size() * sizeof(int));
        const pid_t helper = fork();
        if (helper == 0) become_helper(request.number, descriptors);
        const pid_t answer = helper > 0 ? helper : -errno;
        if (helper > 0) ends.emplace(helper, std::exchange(descriptors[end_slot], -1));
        for (const int descriptor : descriptors) Descriptor(descriptor).close();
        send(spawner_socket, &answer, sizeof answer, MSG_NOSIGNAL);
    }
}

/// It comes before `main`, so that any program that starts helpers can be their spawner.
[[gnu::constructor(101)]] void serve_if_spawner() try {
    if (std::strcmp(program_invocation_name, helper_name) != 0) return;
    prctl(PR_SET_NAME, helper_name);
    close_all_but({spawner_socket});
    serve_requests();
    _exit(0);
} catch (...) {
    _exit(1);
}

}  // namespace

std::shared_ptr<Spawner> Spawner::shared() {
    static std::mutex mutex;
    static std::weak_ptr<Spawner> latest;
    const std::scoped_lock lock(mutex);
    std::shared_ptr<Spawner> spawner = latest.lock();
    if (!spawner || spawner->owner_ != getpid()) latest = spawner = std::make_shared<Spawner>();
    return spawner;
}

Spawner::Spawner() : owner_(getpid()) {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) != 0) fail("make a socket");
    socket_ = Descriptor(ends[0]);
    const Descriptor theirs(ends[1]);

    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, theirs.get(), spawner_socket);
    sigset_t all;
    sigfillset(&all);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &all);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK);
    std::string name = helper_name;
    const std::array<char*, 2> arguments{name.data(), nullptr};
    const int error = posix_spawn(&process_, "/proc/self/exe", &files, &attributes, arguments.data(), environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    errno = error;
    if (error != 0) fail("start a helper process");
}

Spawner::~Spawner() {
    if (owner_ != getpid()) return;
    shutdown(socket_.get(), SHUT_RDWR);
    while (waitpid(process_, nullptr, 0) < 0 && errno == EINTR) {
    }
}

pid_t Spawner::spawn(Job job, const Orders& orders, int end) {
    const Descriptor envelope = file_with(Orders().add_environment(current_environment()).add(orders.bytes()).bytes());
    Descriptor folder(open(".", O_PATH | O_CLOEXEC));
    if (folder.get() < 0) folder = Descriptor(open("/", O_PATH | O_CLOEXEC));
    std::vector<int> descriptors{envelope.get(), folder.get(), end};
    for (const int descriptor : orders.descriptors()) descriptors.push_back(descriptor);

    Packet request;
    request.number = reinterpret_cast<intptr_t>(job) - origin_of_jobs();
    const size_t size = std::min(descriptors.size(), most_descriptors) * sizeof(int);
    auto* rights = reinterpret_cast<cmsghdr*>(request.control.data());
    *rights = {.cmsg_len = CMSG_LEN(size), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
    std::memcpy(CMSG_DATA(rights), descriptors.data(), size);
    request.header.msg_controllen = CMSG_SPACE(size);

    const std::scoped_lock lock(mutex_);
    pid_t answer = -EPIPE;
    if (sendmsg(socket_.get(), &request.header, MSG_NOSIGNAL) < 0) fail("start a helper process");
    while (recv(socket_.get(), &answer, sizeof answer, 0) < 0 && errno == EINTR) {
    }
    errno = -answer;
    if (answer < 0) fail("start a helper process");
    return answer;
}

}  // namespace stillclick::posix
