#include "os/process.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>
#include <cstring>
#include <deque>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "os/libuv.hpp"
#include "os/system.hpp"
#include "os/system_memory.hpp"

namespace particlebench::bench::os {
namespace {

constexpr int channel_slot = 3;  // after standard input, output and error

std::atomic<bool> interrupted = false;

void run_until(auto done) {
  while (!done()) uv_run(uv_default_loop(), UV_RUN_ONCE);
}

std::vector<std::string> worker_environment(std::vector<std::string> preload) {
  std::vector<std::string> variables;
  uv_env_item_t* items = nullptr;
  int count = 0;
  uv_os_environ(&items, &count);
  for (const uv_env_item_t& item : std::span(items, static_cast<std::size_t>(count))) {
    const std::string name = item.name;
    if (name == preload_variable) {
      preload.emplace_back(item.value);
    } else if (!name.starts_with("BENCHMARK_") && name != "V") {
      // Those left out would change how Google Benchmark times a slice.
      variables.push_back(name + "=" + item.value);
    }
  }
  uv_os_free_environ(items, count);
  if (!preload.empty()) variables.push_back(preload_variable + ("=" + join(preload, ":")));
  return variables;
}

}  // namespace

// Gathers whatever arrives while the loop runs.
struct Pipe {
  Pipe() {
    uv_pipe_init(uv_default_loop(), &handle, 0);
    handle.data = this;
  }
  uv_stream_t* stream() { return reinterpret_cast<uv_stream_t*>(&handle); }

  void listen() {
    static std::array<char, 65536> block;
    const auto lend = [](uv_handle_t*, std::size_t, uv_buf_t* buffer) {
      *buffer = uv_buf_init(block.data(), static_cast<unsigned>(block.size()));
    };
    uv_read_start(stream(), lend, [](uv_stream_t* from, ssize_t bytes, const uv_buf_t* buffer) {
      Pipe& pipe = *static_cast<Pipe*>(from->data);
      pipe.ended = bytes < 0;
      if (bytes > 0 && pipe.received.size() < pipe.limit) pipe.received.append(buffer->base, bytes);
    });
  }

  uv_pipe_t handle{};
  std::string received;
  std::size_t limit = SIZE_MAX;
  bool ended = false;
};

struct Child {
  Child() { uv_timer_init(uv_default_loop(), &timer); }
  ~Child() {
    stop();
    static int closing = 0;
    for (void* const handle :
         std::array<void*, 4>{&line.handle, &output.handle, &timer, &process}) {
      if (static_cast<uv_handle_t*>(handle)->loop == nullptr) continue;
      ++closing;
      uv_close(static_cast<uv_handle_t*>(handle), [](uv_handle_t*) { --closing; });
    }
    run_until([] { return closing == 0; });
  }

  // A process that is already dying keeps its status.
  void stop() {
    if (running) uv_process_kill(&process, SIGKILL);
    run_until([this] { return !running; });
  }

  int status() const { return signal != 0 ? 128 + signal : static_cast<int>(exit_status); }

  // Takes the words, then a null, then any variables of the environment.
  void start(const std::string& program, std::vector<std::string> words, std::size_t arguments,
             std::span<uv_stdio_container_t> slots, unsigned flags, Keep keep) {
    std::array<uv_file, 2> ends{};
    check_libuv(uv_pipe(ends.data(), UV_NONBLOCK_PIPE, 0), "cannot start " + program);
    uv_pipe_open(&output.handle, ends[0]);
    slots[1] = {UV_INHERIT_FD, {.fd = keep == Keep::nothing ? 1 : ends[1]}};
    slots[2] = {UV_INHERIT_FD, {.fd = keep == Keep::everything ? ends[1] : 2}};
    std::vector<char*> pointers;
    for (std::string& word : words) pointers.push_back(word.data());
    pointers.insert(pointers.begin() + static_cast<std::ptrdiff_t>(arguments), nullptr);
    pointers.push_back(nullptr);
    const uv_process_options_t options{
        .exit_cb =
            [](uv_process_t* ended, std::int64_t status, int by_signal) {
              Child& child = *static_cast<Child*>(ended->data);
              child.running = false;
              child.exit_status = status;
              child.signal = by_signal;
            },
        .file = program.c_str(),
        .args = pointers.data(),
        .env = words.size() > arguments ? &pointers[arguments + 1] : nullptr,
        .flags = flags,
        .stdio_count = static_cast<int>(slots.size()),
        .stdio = slots.data()};
    process.data = this;
    const int status = uv_spawn(uv_default_loop(), &process, &options);
    call_file_system(uv_fs_close, ends[1]);
    check_libuv(status, "cannot start " + program);
    running = true;
    output.listen();
  }

  Pipe line;
  Pipe output;
  uv_timer_t timer{};
  uv_process_t process{};
  bool running = false;
  std::int64_t exit_status = 0;
  int signal = 0;
  std::uint64_t earlier_oom_kills = 0;
};

Channel::Channel(Words command, const std::vector<std::string>& preload)
    : state_(std::make_shared<Child>()) {
  ignore_write_signals();
  state_->earlier_oom_kills = out_of_memory_kills();
  std::array<uv_stdio_container_t, channel_slot + 1> slots{};
  slots[channel_slot] = {static_cast<uv_stdio_flags>(UV_CREATE_PIPE | UV_READABLE_PIPE |
                                                     UV_WRITABLE_PIPE | UV_NONBLOCK_PIPE),
                         {.stream = state_->line.stream()}};
  const std::string program = command.front();
  if (command.size() == 1) command.front() = "particlebench";
  command.emplace_back("worker");
  state_->output.limit = 4096;
  // Detached, so that Ctrl-C reaches only the parent, and is no crash.
  state_->start(program, joined({command, worker_environment(preload)}), command.size(), slots,
                UV_PROCESS_DETACHED, Keep::everything);
  adopt_worker(state_->process.pid);
  state_->line.listen();
}

Channel::Channel() : state_(std::make_shared<Child>()) {
  if (uv_guess_handle(channel_slot) != UV_NAMED_PIPE)
    throw UsageError("'worker' is for particlebench's own use; see --help");
  follow_parent();
  uv_pipe_open(&state_->line.handle, channel_slot);
  state_->line.listen();
}

void Channel::send(std::span<const std::uint8_t> message) const {
  const std::uint64_t size = message.size();
  std::string framed(reinterpret_cast<const char*>(&size), sizeof size);
  framed.append(message.begin(), message.end());
  const uv_buf_t buffer = uv_buf_init(framed.data(), static_cast<unsigned>(framed.size()));
  uv_write_t request{.data = &framed};
  const auto sent = [](uv_write_t* finished, int /*status*/) { finished->data = nullptr; };
  if (uv_write(&request, state_->line.stream(), &buffer, 1, sent) != 0) return;
  run_until([&] { return request.data == nullptr; });
}

std::optional<std::vector<std::uint8_t>> Channel::receive(double timeout_seconds) const {
  std::string& received = state_->line.received;
  std::uint64_t size = 0;
  const auto whole = [&] {
    if (received.size() >= sizeof size) std::memcpy(&size, received.data(), sizeof size);
    return received.size() >= sizeof size + size;
  };
  const std::uint64_t start = uv_hrtime();
  // The timer only ends the loop's wait, to look at the clock and for Ctrl-C.
  const auto period = static_cast<std::uint64_t>(std::min(timeout_seconds, 0.1) * 1000) + 1;
  uv_update_time(uv_default_loop());
  if (state_->running) uv_timer_start(&state_->timer, [](uv_timer_t*) {}, period, period);
  run_until([&] {
    const bool late = static_cast<double>(uv_hrtime() - start) > timeout_seconds * 1e9;
    return whole() || state_->line.ended || interrupted || late;
  });
  uv_timer_stop(&state_->timer);
  if (interrupted) throw Interrupted();
  if (!whole()) return state_->line.ended ? std::nullopt : throw TimedOut();
  std::vector<std::uint8_t> message(
      received.begin() + sizeof size,
      received.begin() + static_cast<std::ptrdiff_t>(sizeof size + size));
  received.erase(0, sizeof size + size);
  return message;
}

Ending Channel::reap() const {
  state_->stop();
  uv_run(uv_default_loop(), UV_RUN_NOWAIT);
  const int signal = state_->signal;
  return {.out_of_memory = signal == SIGKILL && out_of_memory_kills() > state_->earlier_oom_kills,
          .description = describe_ending(state_->exit_status, signal),
          .output = state_->output.received.substr(0, state_->output.limit)};
}

std::vector<Finished> run_programs(const std::vector<Words>& commands, std::size_t at_once,
                                   Keep keep) {
  std::deque<Child> children;
  const auto busy = [&] {
    return static_cast<std::size_t>(std::ranges::count_if(
        children, [](const Child& child) { return child.running || !child.output.ended; }));
  };
  for (const Words& command : commands) {
    run_until([&] { return busy() < at_once || interrupted; });
    if (interrupted || std::ranges::any_of(children, &Child::status)) break;
    std::array<uv_stdio_container_t, 3> slots{{{UV_INHERIT_FD, {.fd = 0}}}};
    children.emplace_back().start(command.front(), command, command.size(), slots, 0, keep);
    uv_timer_start(&children.back().timer, [](uv_timer_t*) {}, 100, 100);
  }
  run_until([&] { return busy() == 0 || interrupted; });
  std::vector<Finished> results;
  for (Child& child : children) {
#ifndef _WIN32  // where Ctrl-C always reaches the child, and this would kill it at once
    if (child.running) uv_process_kill(&child.process, SIGINT);
#endif
    run_until([&] { return !child.running; });
    results.push_back({child.status(), std::move(child.output.received)});
  }
  if (interrupted) throw Interrupted();
  return results;
}

Finished run_program(const Words& command, Keep keep) {
  return run_programs({command}, 1, keep).front();
}

void pause_briefly() {
  uv_sleep(100);
  if (interrupted) throw Interrupted();
}

void share_own_libraries() {
#ifdef _WIN32
  uv_os_setenv("PATH",
               (as_path(own_program()).parent_path().string() + ";" + environment("PATH")).c_str());
#endif
}

void handle_signals() {
  const auto note = [](int /*signal*/) { interrupted = true; };
  std::signal(SIGINT, note);
  std::signal(SIGTERM, note);
#ifdef SIGBREAK
  std::signal(SIGBREAK, note);
#endif
  ignore_write_signals();
}

}  // namespace particlebench::bench::os
