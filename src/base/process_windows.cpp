// Boost.Process is not used here: it misquotes arguments, and cannot start a program in a job.
#include <array>

#include "nvcc_guard/base/error.hpp"
#include "nvcc_guard/base/files.hpp"
#include "nvcc_guard/base/format.hpp"
#include "nvcc_guard/base/interrupt.hpp"
#include "nvcc_guard/base/path.hpp"
#include "nvcc_guard/base/system_windows.hpp"
#include "nvcc_guard/base/windows_words.hpp"
#include "spawn.hpp"

namespace nvcc_guard::base {
namespace {

constexpr UINT kKilled = 0xC000013B;
constexpr int kKillSignal = 9;

std::wstring line_for(const std::string& program, Strings words) {
  constexpr std::size_t kLongestLine = 32766;
  // cmd.exe reads a batch file's line in a way that no quoting makes safe.
  if (lower(extension(program)) != ".exe" &&
      join(words, "").find_first_of("\"%&<>^|\n") != kNotFound)
    throw Error(format("cannot run {}: a batch file cannot be given any of \"%&<>^|", program));
  words.front() = native_path(program);
  auto line = widen(join_windows_words(words));
  if (line.size() > kLongestLine)
    throw Error(format("cannot run {}: its command line is longer than Windows allows", program));
  return line;
}

std::wstring block_for(const Environment& environment) {
  auto entries = environment.entries();
  std::sort(entries.begin(), entries.end(),
            [](const auto& left, const auto& right) { return lower(left) < lower(right); });
  std::wstring block;
  for (const auto& entry : entries) block.append(widen(entry)) += L'\0';
  return block + L'\0';
}

// One that a child can inherit: the file's, or else a copy of our own stream's.
HANDLE stream_for(const std::string& file, DWORD ours) {
  const bool reads = ours == STD_INPUT_HANDLE;
  const OwnedHandle opened(file.empty() ? Handle{-1}
                                        : open_file(file, reads ? GENERIC_READ : GENERIC_WRITE,
                                                    reads ? OPEN_EXISTING : OPEN_ALWAYS));
  if (!file.empty() && !opened)
    throw Error(format("cannot write {}: {}", file, last_system_error()));
  if (opened && !reads) ::SetEndOfFile(opened.get());
  HANDLE copy = nullptr;
  HANDLE source = opened ? opened.get() : ::GetStdHandle(ours);
  if (source != nullptr && source != INVALID_HANDLE_VALUE &&
      ::DuplicateHandle(::GetCurrentProcess(), source, ::GetCurrentProcess(), &copy, 0, TRUE,
                        DUPLICATE_SAME_ACCESS) != FALSE)
    return copy;
  return file.empty() ? stream_for(std::string(kNullDevice), ours) : nullptr;
}

std::optional<PROCESS_INFORMATION> create(const Command& command, DWORD flags) {
  const bool detached = (flags & DETACHED_PROCESS) != 0;
  const auto program = resolve_program(command);
  auto line = line_for(program, command.arguments);
  auto block = block_for(command.environment);
  const OwnedHandle input(stream_for(detached ? std::string(kNullDevice) : "", STD_INPUT_HANDLE));
  const OwnedHandle output(stream_for(command.output_file, STD_OUTPUT_HANDLE));
  const OwnedHandle errors(stream_for(command.error_file, STD_ERROR_HANDLE));

  // Only these are inherited, or a daemon would hold the pipes of whoever runs the build.
  std::array<HANDLE, 3> streams{input.get(), output.get(), errors.get()};
  std::array<void*, 32> list{};
  SIZE_T list_size = sizeof list;
  STARTUPINFOEXW start{};
  start.StartupInfo.cb = sizeof start;
  start.StartupInfo.dwFlags = STARTF_USESTDHANDLES;
  start.StartupInfo.hStdInput = input.get();
  start.StartupInfo.hStdOutput = output.get();
  start.StartupInfo.hStdError = errors.get();
  start.lpAttributeList = reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(list.data());
  ::InitializeProcThreadAttributeList(start.lpAttributeList, 1, 0, &list_size);
  ::UpdateProcThreadAttribute(start.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
                              static_cast<void*>(streams.data()), sizeof streams, nullptr, nullptr);
  // A folder cannot be deleted while it is some program's own.
  const auto folder = widen(command.environment.find("SystemRoot").value_or("C:\\"));
  PROCESS_INFORMATION process{};
  const bool started =
      ::CreateProcessW(widen(native_path(program)).c_str(), line.data(), nullptr, nullptr, TRUE,
                       flags | CREATE_UNICODE_ENVIRONMENT | EXTENDED_STARTUPINFO_PRESENT,
                       block.data(), detached ? folder.c_str() : nullptr, &start.StartupInfo,
                       &process) != FALSE;
  ::DeleteProcThreadAttributeList(start.lpAttributeList);
  return started ? std::optional(process) : std::nullopt;
}

[[noreturn]] void fail_to_run(const Command& command) {
  throw Error(format("cannot run {}: {}", command.arguments.front(), last_system_error()));
}

void set_limits(Handle job, DWORD flags) {
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
  limits.BasicLimitInformation.LimitFlags = flags | JOB_OBJECT_LIMIT_BREAKAWAY_OK;
  ::SetInformationJobObject(native(job), JobObjectExtendedLimitInformation, &limits, sizeof limits);
}

}  // namespace

// The job holds all that the program starts, and the system ends it when our handle closes.
Child::Child(const Command& command) {
  const auto process = create(command, CREATE_SUSPENDED);
  if (!process) fail_to_run(command);
  const OwnedHandle thread(process->hThread);
  id_ = static_cast<int>(process->dwProcessId);
  process_ = reinterpret_cast<Handle>(process->hProcess);
  job_ = reinterpret_cast<Handle>(::CreateJobObjectW(nullptr, nullptr));
  // One that cleans up answers for its own children.
  set_limits(job_, DWORD{JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE} |
                       (command.cleans_up ? DWORD{JOB_OBJECT_LIMIT_SILENT_BREAKAWAY_OK} : 0U));
  ::AssignProcessToJobObject(native(job_), process->hProcess);
  ::ResumeThread(thread.get());
}

Child::~Child() {
  kill();
  ::WaitForSingleObject(native(process_), INFINITE);
  close_handle(process_);
  close_handle(job_);
}

ExitStatus Child::wait() {
  ::WaitForSingleObject(native(process_), INFINITE);
  DWORD code = 1;
  ::GetExitCodeProcess(native(process_), &code);
  const std::lock_guard lock(mutex_);
  reaped_ = true;
  if (code == kKilled) return {.signal = kKillSignal};
  // A build may leave servers running, as MSBuild does.
  set_limits(job_, 0);
  return {.code = static_cast<int>(code)};
}

void Child::kill() {
  const std::lock_guard lock(mutex_);
  if (reaped_) return;
  ::TerminateJobObject(native(job_), kKilled);
  ::TerminateProcess(native(process_), kKilled);
}

void Child::terminate() { kill(); }

ExitStatus run_in_foreground(const Command& command) {
  // The console tells the program itself.
  catch_interrupts();
  return Child(command).wait();
}

void end_as(const ExitStatus& status) { ::ExitProcess(static_cast<UINT>(status.shell_code())); }

void start_detached(const Command& command) {
  constexpr DWORD kApart = DETACHED_PROCESS | CREATE_NEW_PROCESS_GROUP;
  auto process = create(command, kApart | CREATE_BREAKAWAY_FROM_JOB);
  // The build's job may not let it leave.
  if (!process) process = create(command, kApart);
  if (!process) fail_to_run(command);
  ::CloseHandle(process->hThread);
  ::CloseHandle(process->hProcess);
}

void become(const Command& command) { end_as(run_in_foreground(command)); }

}  // namespace nvcc_guard::base
