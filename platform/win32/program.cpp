#include "platform/win32/program.hpp"

#include <fmt/core.h>

#include "platform/common/starting.hpp"
#include "platform/win32/command_line.hpp"
#include "platform/win32/processes.hpp"

namespace stillclick {
namespace win32 {
namespace {

constexpr DWORD pipe_size = 1 << 20;
/// A pipe of this kind cannot be waited for, and a read that blocks would last as long as any process holds its end.
constexpr Duration between_reads = 20ms;
constexpr Duration time_to_die = 5s;

SECURITY_ATTRIBUTES inheritable{sizeof inheritable, nullptr, TRUE};

/// Gives the end to write to.
Handle open_pipe(Handle& reader) {
    HANDLE reading = nullptr;
    HANDLE writing = nullptr;
    if (!CreatePipe(&reading, &writing, &inheritable, pipe_size)) fail("make a pipe");
    reader.reset(reading);
    return Handle(writing);
}

/// Takes what was written so far, but does not keep up with a process that goes on writing.
void drain(HANDLE pipe, auto& ring) {
    DWORD waiting = 0;
    if (pipe == nullptr || !PeekNamedPipe(pipe, nullptr, 0, nullptr, &waiting, nullptr)) return;
    const auto read = [&](char* buffer, size_t size) {
        DWORD count = 0;
        ReadFile(pipe, buffer, std::min<size_t>(size, waiting), &count, nullptr);
        waiting -= count;
        return count;
    };
    while (waiting > 0 && ring.fill(read) > 0) {
    }
}

Handle job_that_ends_with_its_handle() {
    Handle job(CreateJobObjectW(nullptr, nullptr));
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
    // The second spares the dialog with which a crashed program would wait for a person.
    limits.BasicLimitInformation.LimitFlags =
        JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
    if (!SetInformationJobObject(job.get(), JobObjectExtendedLimitInformation, &limits, sizeof limits))
        fail("make a job");
    return job;
}

/// Lists of handles for a new process. They must outlive this object.
class Attributes {
public:
    Attributes() {
        constexpr DWORD most = 2;
        SIZE_T size = 0;
        InitializeProcThreadAttributeList(nullptr, most, 0, &size);
        memory_.resize(size);
        if (!InitializeProcThreadAttributeList(get(), most, 0, &size)) fail("prepare a process");
    }
    ~Attributes() { DeleteProcThreadAttributeList(get()); }

    void set(DWORD_PTR attribute, std::vector<HANDLE>& handles) {
        if (!UpdateProcThreadAttribute(get(), 0, attribute, static_cast<void*>(handles.data()),
                                       handles.size() * sizeof(HANDLE), nullptr, nullptr))
            fail("prepare a process");
    }

    LPPROC_THREAD_ATTRIBUTE_LIST get() { return reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(memory_.data()); }

private:
    std::vector<std::byte> memory_;
};

/// The codes of exceptions, such as an access violation, have both top bits set.
bool is_exception(DWORD code) { return code >> 28 == 0xC; }

}  // namespace

Program::Program(const External& external, bool answers) : job_(job_that_ends_with_its_handle()) {
    check_startable(external.command, external.folder);
    const Handle errors = open_pipe(output_pipe_);
    const Handle answer = answers ? open_pipe(answer_pipe_) : nullptr;
    start(external, answers ? answer.get() : errors.get(), errors.get());
    reader_ = std::thread([this] {
        while (!wait_signalled(quit_.get(), within(between_reads))) copy_output();
    });
}

// NOLINTNEXTLINE(bugprone-exception-escape): a wait fails only for a handle that is none
Program::~Program() {
    Program::end();
    SetEvent(quit_.get());
    reader_.join();
}

void Program::start(const External& external, HANDLE output, HANDLE errors) {
    const std::filesystem::path file = program_file(external.command, external.environment, external.folder);
    const Handle nothing =
        handle_or_null(CreateFileW(L"NUL", GENERIC_READ, FILE_SHARE_READ, &inheritable, OPEN_EXISTING, 0, nullptr));
    std::vector inherited{nothing.get(), errors};
    if (output != errors) inherited.push_back(output);
    // It is born in the job, so there is no moment at which it or a child could get away.
    std::vector jobs{job_.get()};
    Attributes attributes;
    attributes.set(PROC_THREAD_ATTRIBUTE_HANDLE_LIST, inherited);
    attributes.set(PROC_THREAD_ATTRIBUTE_JOB_LIST, jobs);
    STARTUPINFOEXW startup{{.cb = sizeof startup,
                            .dwFlags = STARTF_USESTDHANDLES,
                            .hStdInput = nothing.get(),
                            .hStdOutput = output,
                            .hStdError = errors},
                           attributes.get()};
    // Without a console of its own it would get the Ctrl+C that ends a recording.
    constexpr DWORD flags = CREATE_NO_WINDOW | CREATE_UNICODE_ENVIRONMENT | EXTENDED_STARTUPINFO_PRESENT;
    const std::filesystem::path folder = absolute(external.folder / ".").lexically_normal();
    PROCESS_INFORMATION made{};
    if (!CreateProcessW(file.c_str(), command_line(external.command).data(), nullptr, nullptr, TRUE, flags,
                        environment_block(external.environment).data(), folder.c_str(), &startup.StartupInfo, &made))
        throw cannot_start(external.command, last_error());
    CloseHandle(made.hThread);
    first_.reset(made.hProcess);
}

void Program::copy_output() {
    const std::scoped_lock lock(mutex_);
    drain(output_pipe_.get(), transcript_->output);
    drain(answer_pipe_.get(), transcript_->answer);
}

std::string Program::output() {
    copy_output();
    return transcript_->output.text();
}

bool Program::is_empty() const {
    JOBOBJECT_BASIC_ACCOUNTING_INFORMATION count{};
    QueryInformationJobObject(job_.get(), JobObjectBasicAccountingInformation, &count, sizeof count, nullptr);
    return await_first(within(0s)) && count.ActiveProcesses == 0;
}

void Program::end() {
    TerminateJobObject(job_.get(), 1);
    keep_trying([&] { return is_empty(); }, 2ms, within(time_to_die));
}

std::optional<std::string> Program::ended() { return is_empty() ? std::optional(ending()) : std::nullopt; }

bool Program::crashed() { return is_empty() && exit_code() != 0; }

bool Program::owns(int process) {
    struct {
        DWORD assigned;
        DWORD listed;
        std::array<ULONG_PTR, 4096> numbers;
    } members{};  // a JOBOBJECT_BASIC_PROCESS_ID_LIST
    QueryInformationJobObject(job_.get(), JobObjectBasicProcessIdList, &members, sizeof members, nullptr);
    return std::count(members.numbers.begin(), members.numbers.begin() + members.listed, ULONG_PTR(process)) > 0;
}

DWORD Program::exit_code() const {
    DWORD code = 0;
    GetExitCodeProcess(first_.get(), &code);
    return code;
}

std::optional<int> Program::exit_status() const {
    return is_exception(exit_code()) ? std::nullopt : std::optional<int>(exit_code());
}

std::string Program::ending() const {
    if (const auto status = exit_status()) return fmt::format("exited with status {}", *status);
    return fmt::format("was ended by exception 0x{:08X}", exit_code());
}

Attached::Attached(int process) : process_(process), handle_(open_process(process)) {
    if (!handle_) fail("attach to the app");
}

std::optional<std::string> Attached::ended() {
    if (wait_signalled(handle_.get(), within(0s))) return "exited";
    return std::nullopt;
}

bool Attached::owns(int process) { return descends_from(process, process_); }

}  // namespace win32

Completed run_external(const External& external) {
    return common::await_completion(std::make_shared<win32::Program>(external, true), external);
}

}  // namespace stillclick
