#include "worker/thread_team.hpp"

#include <utility>

#include "os/cpus.hpp"

namespace particlebench::bench {

ThreadTeam::ThreadTeam(std::size_t threads, const std::vector<int>& cpus,
                       std::function<void(std::size_t)> task)
    : task_(std::move(task)) {
  const auto pin = [cpus](std::size_t thread) {
    if (!cpus.empty()) os::pin_thread({&cpus[thread % cpus.size()], 1});
  };
  for (std::size_t thread = 1; thread < threads; ++thread) {
    helpers_.emplace_back([this, pin, thread] {
      pin(thread);
      help(thread);
    });
  }
  pin(0);
}

ThreadTeam::~ThreadTeam() {
  announce(State::ending);
  for (std::thread& helper : helpers_) helper.join();
}

void ThreadTeam::wake() {
  announce(State::awake);
  spin_until([&] { return awake_ == helpers_.size(); });
}

void ThreadTeam::run() {
  if (helpers_.empty()) {
    task_(0);
    return;
  }
  finished_ = 0;
  ++runs_;
  run_task(0);
  spin_until([&] { return finished_ == helpers_.size(); });
  if (failed_) std::rethrow_exception(failure_);
}

void ThreadTeam::rest() {
  state_ = State::resting;
  spin_until([&] { return awake_ == 0; });
}

void ThreadTeam::announce(State state) {
  const std::lock_guard lock(state_mutex_);
  state_ = state;
  state_changed_.notify_all();
}

void ThreadTeam::help(std::size_t thread) {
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

void ThreadTeam::run_task(std::size_t thread) {
  try {
    task_(thread);
  } catch (...) {
    if (!failed_.exchange(true)) failure_ = std::current_exception();
  }
}

}  // namespace particlebench::bench
