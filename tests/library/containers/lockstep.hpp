// Drives a container and the model alike. After every step it compares their bytes and checks each
// trait that the container declares. It throws at the first difference, which fails the test.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "containers/model.hpp"
#include "containers/subject.hpp"

namespace particlebench::test {

class Lockstep {
 public:
  Lockstep(const ContainerUnderTest& subject, const Workload& workload, std::size_t capacity);

  void spawn(std::size_t count, int max_frames);
  void update(int frames = 1);
  std::size_t size() const { return container_->size(); }

 private:
  void compare();
  void compare_handles(const std::vector<const void*>& expected);
  void require(bool holds, const char* otherwise, std::size_t id) const;

  Traits traits_;
  Workload workload_;
  std::unique_ptr<AnyContainer> container_;
  Model model_;
  Random random_{2004};
  std::vector<const void*> first_address_;  // by id
  int frame_ = 0;
};

}  // namespace particlebench::test
