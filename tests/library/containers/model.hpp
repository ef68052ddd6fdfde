// What a container should hold: a plain vector of particles in spawn order.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "containers/subject.hpp"

namespace particlebench::test {

class Model : public AnyContainer {
 public:
  explicit Model(const Workload& workload, WhenFull when_full = WhenFull::grow,
                 std::size_t capacity = 0)
      : workload_(workload), when_full_(when_full), capacity_(capacity) {}

  bool spawn(const void* particle) override {
    if (when_full_ != WhenFull::grow && live_.size() == capacity_) {
      if (when_full_ == WhenFull::reject || live_.empty()) return false;
      live_.erase(std::min_element(live_.begin(), live_.end(), [&](const auto& a, const auto& b) {
        return workload_.time_left(a) < workload_.time_left(b);
      }));
    }
    live_.emplace_back(static_cast<const char*>(particle), workload_.bytes);
    return true;
  }

  void update(Kernel /*the workload's*/) override {
    std::vector<std::string> survivors;
    survivors.reserve(live_.size());
    for (std::string& particle : live_) {
      if (workload_.step(particle)) survivors.push_back(std::move(particle));
    }
    live_ = std::move(survivors);
  }

  std::size_t size() const override { return live_.size(); }

  void for_each(const Visitor& visit) const override {
    for (const std::string& particle : live_) visit(particle.data());
  }

 private:
  Workload workload_;
  WhenFull when_full_;
  std::size_t capacity_;
  std::vector<std::string> live_;
};

}  // namespace particlebench::test
