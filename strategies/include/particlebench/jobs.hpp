// Lends a container your own job system:
//
//   pb::Jobs jobs(workers, [&](std::size_t n, pb::Job job) { engine.parallel_for(n, job); });
//
// The function calls job(0) to job(count - 1), on any threads and in any order, and returns when
// they have all returned. A container's results do not depend on how many jobs there are. If it
// throws, the calling thread does the work that is left. Only a kernel and draw in pb::pure or
// pb::simd run in jobs, and they get the calling thread's floating-point mode. No job ever waits
// for another.
#pragma once
#include "particlebench/detail/base/hide_macros.hpp"

#include <algorithm>
#include <atomic>
#include <cfenv>
#include <cstddef>
#include <functional>
#include <iterator>
#include <utility>

#include "particlebench/detail/base/exceptions.hpp"
#include "particlebench/detail/base/shared_floats.hpp"

namespace particlebench {

// Cheap to copy. It lasts until the parallel-for returns.
class Job {
 public:
  void operator()(std::size_t index) const { run_(work_, index); }

 private:
  friend class Jobs;
  template <class Work>
  explicit Job(const Work* work)
      : work_(work), run_([](const void* erased, std::size_t index) {
          (*static_cast<const Work*>(erased))(index);
        }) {}

  const void* work_;
  void (*run_)(const void*, std::size_t);
};

class Jobs {
 public:
  // Everything runs on the calling thread.
  Jobs() = default;
  Jobs(std::size_t count, std::function<void(std::size_t, Job)> parallel_for)
      : count_(count), parallel_for_(std::move(parallel_for)) {}

  std::size_t count() const { return parallel_for_ ? std::max<std::size_t>(count_, 1) : 1; }

  // Calls each(task) for every task.
  void run(std::size_t tasks, const auto& each) const {
    share(tasks, [&](auto take_tasks) { take_tasks(each); });
  }

  // Calls update(task), and then draw(task, the sum of what the earlier updates returned). That
  // puts every vertex in its final place, while its particle is still in the cache. Returns the
  // whole sum.
  std::size_t run_in_order(std::size_t tasks, const auto& update, const auto& draw) const {
    std::size_t sum = 0;
    for (std::size_t first = 0; first < tasks; first += batch) {
      sum += run_batch(
          std::min(batch, tasks - first), [&](std::size_t task) { return update(first + task); },
          [&](std::size_t task, std::size_t before) { draw(first + task, sum + before); });
    }
    return sum;
  }

 private:
  static constexpr std::size_t batch = 512;  // so that their counts fit on the stack

  // A job that cannot draw yet goes on to the next update, and the last to finish draws what is
  // left.
  std::size_t run_batch(std::size_t tasks, const auto& update, const auto& draw) const {
    std::atomic<std::size_t> counts[batch]{};  // each plus 1, once it is known
    std::atomic<bool> drawn[batch]{};
    share(tasks, [&](auto take_tasks) {
      bool updated_here[batch]{};
      std::size_t known = 0;
      std::size_t before = 0;
      const auto draw_ready = [&](bool any) {
        for (; known < tasks && counts[known] != 0; before += counts[known++] - 1) {
          if ((any || updated_here[known]) && !drawn[known].exchange(true)) draw(known, before);
        }
      };
      take_tasks([&](std::size_t task) {
        counts[task] = update(task) + 1;
        updated_here[task] = true;
        draw_ready(false);
      });
      known = before = 0;
      draw_ready(true);
    });
    std::size_t sum = 0;
    for (std::size_t task = 0; task < tasks; ++task) sum += counts[task] - 1;
    return sum;
  }

  // Calls work() in each job, and then here: a job system may fail to start its jobs. A job takes
  // the same tasks each frame, which are still in its core's cache, and then any that are left. So
  // one that starts late holds up nobody.
  void share(std::size_t tasks, const auto& work) const {
    struct alignas(64) {
      std::atomic<std::size_t> taken = 0;
    } queues[32];
    const std::size_t jobs = std::min(count(), tasks);
    const std::size_t used = std::min(jobs, std::size(queues));
    const auto guarded = [&](std::size_t job) noexcept {
      const detail::AddingMode atomically;
      work([&](auto each) {
        for (std::size_t turn = 0; turn < used; ++turn) {
          const std::size_t queue = (job + turn) % used;
          for (std::size_t task = 0; (task = queue + used * queues[queue].taken++) < tasks;)
            each(task);
        }
      });
    };
    if (jobs > 1) start(jobs, Job(&guarded));
    guarded(0);
  }

  PARTICLEBENCH_NOINLINE void start(std::size_t jobs, Job job) const {
    std::fenv_t callers;
    std::fegetenv(&callers);
    const auto in_callers_mode = [&](std::size_t index) {
      std::fenv_t own;
      std::fegetenv(&own);
      std::fesetenv(&callers);
      job(index);
      std::fesetenv(&own);
    };
    detail::FirstException().run([&] { parallel_for_(jobs, Job(&in_callers_mode)); });
  }

  std::size_t count_ = 1;
  std::function<void(std::size_t, Job)> parallel_for_;
};

}  // namespace particlebench
#include "particlebench/detail/base/restore_macros.hpp"
