// Stands for an engine's job system, whose threads keep to their cores and stay awake in a frame.
#pragma once

#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

#include "particlebench/bench/simulation.hpp"
#include "worker/thread_team.hpp"

namespace particlebench::bench {

class JobThreads final : public Threads {
 public:
  JobThreads(std::size_t threads, const std::vector<int>& cpus) {
    if (threads > 1)
      team_.emplace(threads, cpus, [this](std::size_t thread) { task_(context_, thread); });
  }

  void wake() {
    if (team_ && !std::exchange(awake_, true)) team_->wake();
  }
  void rest() {
    if (team_ && std::exchange(awake_, false)) team_->rest();
  }

  void on_each(Task task, const void* context) override {
    if (!team_) return task(context, 0);
    wake();
    task_ = task, context_ = context;
    team_->run();
  }

 private:
  Task task_ = nullptr;
  const void* context_ = nullptr;
  bool awake_ = false;
  std::optional<ThreadTeam> team_;
};

}  // namespace particlebench::bench
