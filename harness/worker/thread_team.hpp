// A worker's threads, which stand for an engine's job system. They sleep between turns, when other
// workers need the CPUs, and spin during one, so that waking them is never timed.
#pragma once

#include <atomic>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

#include "os/cpus.hpp"
#include "particlebench/bench/simulation.hpp"

namespace particlebench::bench {

// Spins briefly, then lets others run, in case there are more threads than CPUs.
void spin_until(auto ready) {
  for (int spins = 0; !ready(); ++spins) {
    if (spins > 4096) std::this_thread::yield();
  }
}

class ThreadTeam final : public Threads {
 public:
  // The calling thread is number 0. Of several, each gets one of the CPUs.
  ThreadTeam(std::size_t threads, const std::vector<int>& cpus) {
    const auto pin = [cpus](std::size_t thread) {
      if (!cpus.empty()) os::pin_thread({&cpus[thread % cpus.size()], 1});
    };
    for (std::size_t thread = 1; thread < threads; ++thread) {
      helpers_.emplace_back([this, pin, thread] {
        pin(thread);
        help(thread);
      });
    }
    if (threads > 1) pin(0);
  }

  ~ThreadTeam() override {
    announce(State::ending);
    for (std::thread& helper : helpers_) helper.join();
  }

  void wake() {
    if (state_ != State::awake) announce(State::awake);
    spin_until([&] { return awake_ == helpers_.size(); });
  }

  // Passes on an exception from any thread.
  void on_each(Task task, const void* context) override {
    if (helpers_.empty()) return task(context, 0);
    wake();
    task_ = task;
    context_ = context;
    finished_ = 0;
    ++runs_;
    run_task(0);
    spin_until([&] { return finished_ == helpers_.size(); });
    if (failed_) std::rethrow_exception(failure_);
  }

  void rest() {
    state_ = State::resting;
    spin_until([&] { return awake_ == 0; });
  }

  // A thread that waits for another must give up once this is true.
  bool failed() const { return failed_.load(std::memory_order_relaxed); }

 private:
  enum class State : std::uint8_t { resting, awake, ending };

  void announce(State state) {
    const std::lock_guard lock(state_mutex_);
    state_ = state;
    state_changed_.notify_all();
  }

  void help(std::size_t thread) {
    for (std::size_t done = 0; state_ != State::ending;) {
      {
        std::unique_lock lock(state_mutex_);
        state_changed_.wait(lock, [&] { return state_ != State::resting; });
      }
      ++awake_;
      while (state_ == State::awake) {
        spin_until([&] { return runs_ != done || state_ != State::awake; });
        if (runs_ == done) continue;
        run_task(thread);
        ++done;
        ++finished_;
      }
      --awake_;
    }
  }

  void run_task(std::size_t thread) {
    try {
      task_(context_, thread);
    } catch (...) {
      if (!failed_.exchange(true)) failure_ = std::current_exception();
    }
  }

  Task task_ = nullptr;
  const void* context_ = nullptr;
  std::exception_ptr failure_;
  std::atomic<bool> failed_ = false;
  std::atomic<State> state_ = State::resting;
  // An atomic's own wait can miss a wake-up in MinGW's GCC 12.
  std::mutex state_mutex_;
  std::condition_variable state_changed_;
  std::atomic<std::size_t> awake_ = 0;
  std::atomic<std::size_t> runs_ = 0;
  std::atomic<std::size_t> finished_ = 0;
  std::vector<std::thread> helpers_;
};

}  // namespace particlebench::bench
