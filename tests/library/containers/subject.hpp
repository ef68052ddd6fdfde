// A container under test with its type erased, and the list of those linked into this program.
#pragma once

#include <cstddef>
#include <functional>
#include <initializer_list>
#include <vector>

#include "containers/workload.hpp"
#include "particlebench/concepts.hpp"

namespace particlebench::test {

class AnyContainer {
 public:
  using Visitor = std::function<void(const void* particle)>;

  virtual ~AnyContainer() = default;
  virtual bool spawn(const void* particle) = 0;
  virtual void update(Kernel kernel) = 0;
  virtual std::size_t size() const = 0;
  virtual void for_each(const Visitor& visit) const = 0;

  // For a container with handles: spawns, and keeps the handle. find(n) uses the nth one kept.
  virtual void insert(const void* /*particle*/) {}
  virtual const void* find(std::size_t /*handle_number*/) { return nullptr; }
};

struct ContainerUnderTest {
  const char* name;
  Coverage coverage;
  Traits traits;
  // The caller owns the result. A unique_ptr here would be compiled once for each adapter.
  AnyContainer* (*create)(const Workload& workload, std::size_t capacity);
};

inline std::vector<ContainerUnderTest>& subjects() {
  static std::vector<ContainerUnderTest> all;
  return all;
}

struct Registration {
  Registration(std::initializer_list<ContainerUnderTest> more) {
    for (const ContainerUnderTest& subject : more) subjects().push_back(subject);
  }
};

// These come from simd_subjects.cpp, which is compiled once for each instruction set.
const char* compiled_simd_target();
const char* intended_simd_target();  // the acceptable names

}  // namespace particlebench::test
