#include "os/system.hpp"

#include <fcntl.h>
#include <io.h>

#include <algorithm>
#include <boost/tokenizer.hpp>
#include <csignal>
#include <cstdlib>

#include "core/text.hpp"
#include "os/counters.hpp"
#include "os/system_memory.hpp"
#include "os/windows/handle.hpp"
#include "os/windows/modules.hpp"

namespace particlebench::bench::os {
namespace {

constexpr DWORD aborted = 0x40000015;

// A crash would otherwise wait for someone to close a dialog.
void crash_without_dialogs() {
  SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
  SetUnhandledExceptionFilter([](EXCEPTION_POINTERS* crash) -> LONG {
    return TerminateProcess(GetCurrentProcess(), crash->ExceptionRecord->ExceptionCode);
  });
  _set_error_mode(_OUT_TO_STDERR);
  std::signal(SIGABRT, [](int) { TerminateProcess(GetCurrentProcess(), aborted); });
}

}  // namespace

Capabilities capabilities() {
  LARGE_INTEGER ticks_per_second{};
  QueryPerformanceFrequency(&ticks_per_second);
  return {.pinning = true,
          .why_no_counters = Counters({}).refusal(),
          .clock_tick_ns = 1e9 / static_cast<double>(ticks_per_second.QuadPart)};
}

// The manifest makes all other text UTF-8: arguments, paths and the environment.
void prepare_console() {
  static const UINT code_page = GetConsoleOutputCP();
  SetConsoleOutputCP(CP_UTF8);
  std::atexit([] {
    std::fflush(nullptr);
    SetConsoleOutputCP(code_page);
  });
  // In text mode, the C runtime would convert by its locale.
  for (const int stream : {1, 2}) _setmode(stream, _O_BINARY);
  for (const DWORD stream : {STD_OUTPUT_HANDLE, STD_ERROR_HANDLE}) {
    if (DWORD mode = 0; GetConsoleMode(GetStdHandle(stream), &mode))
      SetConsoleMode(GetStdHandle(stream), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
  }
}

// Windows kills a job's processes when its last handle closes, which is when this process ends.
void adopt_worker(int process) {
  static const Resource job([] {
    HANDLE created = CreateJobObjectW(nullptr, nullptr);
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
    limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
    SetInformationJobObject(created, JobObjectExtendedLimitInformation, &limits, sizeof limits);
    return created;
  }());
  const Resource worker(
      OpenProcess(PROCESS_SET_QUOTA | PROCESS_TERMINATE, FALSE, static_cast<DWORD>(process)));
  AssignProcessToJobObject(job.handle, worker.handle);
}

void follow_parent() { crash_without_dialogs(); }

Words shell_words(const std::string& text) {
  const boost::tokenizer<boost::escaped_list_separator<char>> tokens(
      text, boost::escaped_list_separator<char>("", " \t\n", "\""));
  Words words(tokens.begin(), tokens.end());
  std::erase(words, "");
  return words;
}

std::string describe_ending(std::int64_t exit_status, int /*signal*/) {
  switch (static_cast<DWORD>(exit_status)) {
    case aborted:
    case 0xc0000409:  // how Microsoft's library fails fast
      return "Aborted";
    case EXCEPTION_ACCESS_VIOLATION:
      return "Access violation";
    case EXCEPTION_STACK_OVERFLOW:
      return "Stack overflow";
    case EXCEPTION_ILLEGAL_INSTRUCTION:
      return "Illegal instruction";
    case 0xc0000135:
      return "a DLL that it needs was not found";
    default:
      return "exit status " + (exit_status < 256
                                   ? std::to_string(exit_status)
                                   : hexadecimal(static_cast<std::uint64_t>(exit_status)));
  }
}

void ignore_write_signals() {}

void* take_pages(std::size_t bytes) {
  return VirtualAlloc(nullptr, bytes, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
}

void return_pages(void* pages, std::size_t /*bytes*/) { VirtualFree(pages, 0, MEM_RELEASE); }

std::uint64_t available_memory(const std::filesystem::path& /*root*/) {
  MEMORYSTATUSEX status{.dwLength = sizeof status};
  GlobalMemoryStatusEx(&status);
  return std::min(status.ullAvailPhys, status.ullAvailPageFile);
}

std::uint64_t resident_bytes() {
  PROCESS_MEMORY_COUNTERS counters{};
  GetProcessMemoryInfo(GetCurrentProcess(), &counters, sizeof counters);
  return counters.WorkingSetSize;
}

void prefault_program() {
  const LoadedModule program{GetModuleHandleW(nullptr)};
  touch_pages(program.at<char>(program.header().BaseOfCode), program.header().SizeOfCode);
}

}  // namespace particlebench::bench::os
