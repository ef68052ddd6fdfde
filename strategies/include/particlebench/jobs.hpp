// Lends a container your own job system:
//
//   pb::Jobs jobs(workers, [&](std::size_t n, pb::Job job) { engine.parallel_for(n, job); });
//
// The function calls job(0) to job(count - 1), on any threads and in any order, and returns when
// they have all returned. A container's results do not depend on how many jobs there are. If it
// throws, the calling thread does the work that is left. Only a pure kernel and draw run in jobs.
#pragma once
#include "particlebench/detail/base/hide_macros.hpp"

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <functional>
#include <thread>
#include <utility>

#include "particlebench/detail/base/exceptions.hpp"
#include "particlebench/detail/base/shared_floats.hpp"

namespace particlebench {

// Cheap to copy. It lasts until the parallel-for returns.
class Job {
 public:
  void operator()(std::size_t /*index*/) const { run_(work_); }

 private:
  friend class Jobs;
  template <class Work>
  explicit Job(const Work* work)
      : work_(work), run_([](const void* erased) { (*static_cast<const Work*>(erased))(); }) {}

  const void* work_;
  void (*run_)(const void*);
};

class Jobs {
 public:
  // Everything runs on the calling thread.
  Jobs() = default;
  Jobs(std::size_t count, std::function<void(std::size_t, Job)> parallel_for)
      : count_(count), parallel_for_(std::move(parallel_for)) {}

  std::size_t count() const { return parallel_for_ ? std::max<std::size_t>(count_, 1) : 1; }

  // Calls each(task) for every task. A job takes the next one whenever it is free, so one that
  // starts late holds up nobody.
  template <class Each>
  void run(std::size_t tasks, const Each& each) const {
    run_erased(tasks, &each, [](const void* erased, std::size_t task) {
      (*static_cast<const Each*>(erased))(task);
    });
  }

  // Calls update(task), and then draw(task, the sum of what the earlier updates returned). That
  // puts every vertex in its final place, while its particle is still in the cache. A task waits
  // only for earlier ones, which have all begun. Returns the whole sum.
  std::size_t run_in_order(std::size_t tasks, const auto& update, const auto& draw) const {
    std::atomic<std::size_t> turn = 0;
    std::size_t sum = 0;
    run(tasks, [&](std::size_t task) {
      const std::size_t own = update(task);
      while (turn.load(std::memory_order_acquire) != task) std::this_thread::yield();
      const std::size_t before = std::exchange(sum, sum + own);
      turn.store(task + 1, std::memory_order_release);
      draw(task, before);
    });
    return sum;
  }

 private:
  PARTICLEBENCH_NOINLINE void run_erased(std::size_t tasks, const void* erased,
                                         void (*each)(const void*, std::size_t)) const {
    std::atomic<std::size_t> next = 0;
    const auto work = [&]() noexcept {
      const detail::AddingMode mode(detail::Adding::among_threads);
      for (std::size_t task = next++; task < tasks; task = next++) each(erased, task);
    };
    // A job system may fail to start its jobs. Their work is then done here.
    if (const std::size_t jobs = std::min(count(), tasks); jobs > 1)
      detail::FirstException().run([&] { parallel_for_(jobs, Job(&work)); });
    work();
  }

  std::size_t count_ = 1;
  std::function<void(std::size_t, Job)> parallel_for_;
};

}  // namespace particlebench
#include "particlebench/detail/base/restore_macros.hpp"
