#include "os/process.hpp"

#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstring>
#include <fstream>

#include "os/system_memory.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace particlebench::bench::os {
namespace {

constexpr int channel_fd = 3;

volatile std::sig_atomic_t interrupted = 0;

std::vector<std::string> worker_environment(std::vector<std::string> preload) {
  std::vector<std::string> variables;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view variable = *entry;
    if (variable.starts_with("LD_PRELOAD=")) {
      preload.emplace_back(variable.substr(variable.find('=') + 1));
    } else if (!variable.starts_with("BENCHMARK_") && !variable.starts_with("V=")) {
      // Those left out would change how Google Benchmark times a slice.
      variables.emplace_back(variable);
    }
  }
  if (!preload.empty()) variables.push_back("LD_PRELOAD=" + join(preload, ":"));
  return variables;
}

std::vector<char*> c_strings(std::vector<std::string>& strings) {
  std::vector<char*> pointers(strings.size() + 1);
  std::transform(strings.begin(), strings.end(), pointers.begin(),
                 [](std::string& text) { return text.data(); });
  return pointers;
}

}  // namespace

void Channel::send(std::span<const std::uint8_t> message) const {
  const std::uint64_t size = message.size();
  std::vector<std::uint8_t> framed(sizeof size + message.size());
  std::memcpy(framed.data(), &size, sizeof size);
  std::copy(message.begin(), message.end(), framed.begin() + sizeof size);
  for (std::span<const std::uint8_t> rest = framed; !rest.empty();) {
    const ssize_t sent = ::send(socket_.get(), rest.data(), rest.size(), MSG_NOSIGNAL);
    throw_if_interrupted();
    if (sent < 0 && errno != EINTR) return;
    if (sent > 0) rest = rest.subspan(static_cast<std::size_t>(sent));
  }
}

std::optional<std::vector<std::uint8_t>> Channel::receive(double timeout_seconds) const {
  std::uint64_t size = 0;
  if (!read_exactly(&size, sizeof size, timeout_seconds)) return std::nullopt;
  std::vector<std::uint8_t> message(size);
  if (!read_exactly(message.data(), size, timeout_seconds)) return std::nullopt;
  return message;
}

bool Channel::read_exactly(void* into, std::size_t bytes, double timeout_seconds) const {
  using Clock = std::chrono::steady_clock;
  const auto start = Clock::now();
  for (std::size_t done = 0; done < bytes;) {
    throw_if_interrupted();
    const double left =
        timeout_seconds - std::chrono::duration<double>(Clock::now() - start).count();
    // Waking each second catches a signal that came just before the wait.
    const double wait = std::clamp(left, 0.0, 1.0);
    pollfd waiting{socket_.get(), POLLIN, 0};
    if (poll(&waiting, 1, static_cast<int>(wait * 1000)) <= 0) {
      if (left <= 0) throw TimedOut();
      continue;
    }
    const ssize_t got = read(socket_.get(), static_cast<char*>(into) + done, bytes - done);
    if (got <= 0) return false;
    done += static_cast<std::size_t>(got);
  }
  return true;
}

Child::Child(const std::string& program, const std::vector<std::string>& preload)
    : oom_kills_at_start_(out_of_memory_kills()),
      output_(memfd_create("worker output", MFD_CLOEXEC)) {
  std::array<int, 2> sockets{};
  if (output_.get() < 0 ||
      socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets.data()) != 0) {
    throw_errno("cannot start a worker");
  }
  channel_ = Channel(Descriptor(sockets[0]));
  const Descriptor far_end(sockets[1]);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, output_.get(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output_.get(), STDERR_FILENO);
  posix_spawn_file_actions_adddup2(&actions, far_end.get(), channel_fd);
  // In a process group of its own, so that Ctrl-C reaches only the parent and is no crash.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);

  std::vector<std::string> arguments{"particlebench", "worker"};
  std::vector<std::string> variables = worker_environment(preload);
  errno = posix_spawn(&pid_, program.c_str(), &actions, &attributes, c_strings(arguments).data(),
                      c_strings(variables).data());
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  if (errno != 0) throw_errno("cannot start " + program);
}

Child::~Child() {
  if (pid_ == 0) return;
  kill(pid_, SIGKILL);
  while (waitpid(pid_, nullptr, 0) < 0 && errno == EINTR) {
  }
}

Ending Child::reap() {
  // A process that is already dying keeps its status; this is for one that only closed its channel.
  kill(pid_, SIGKILL);
  int status = 0;
  while (waitpid(pid_, &status, 0) < 0 && errno == EINTR) {
  }
  pid_ = 0;
  Ending ending;
  ending.description = WIFSIGNALED(status) ? strsignal(WTERMSIG(status))
                                           : "exit status " + std::to_string(WEXITSTATUS(status));
  ending.out_of_memory = WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL &&
                         out_of_memory_kills() > oom_kills_at_start_;
  ending.output.resize(4096);
  const ssize_t got = pread(output_.get(), ending.output.data(), ending.output.size(), 0);
  ending.output.resize(static_cast<std::size_t>(std::max<ssize_t>(got, 0)));
  return ending;
}

Channel become_worker() {
  struct stat channel{};
  if (fstat(channel_fd, &channel) != 0 || !S_ISSOCK(channel.st_mode)) {
    throw UsageError("'worker' is for particlebench's own use; see --help");
  }
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  prctl(PR_SET_NAME, "particlebench");
  // When memory runs out, the kernel should pick a worker and not the run that holds the results.
  std::ofstream("/proc/self/oom_score_adj") << "1000";
  return Channel(Descriptor(channel_fd));
}

void handle_signals() {
  struct sigaction action{};
  action.sa_handler = [](int) { interrupted = 1; };
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  std::signal(SIGCHLD, SIG_DFL);
}

void throw_if_interrupted() {
  if (interrupted != 0) throw Interrupted();
}

}  // namespace particlebench::bench::os
