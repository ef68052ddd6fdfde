// An upstream that checks how it is used, can run dry, and gives no more alignment than was asked.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <map>
#include <memory_resource>

namespace particlebench::test {

inline bool is_aligned(const void* block, std::size_t alignment) {
  return reinterpret_cast<std::uintptr_t>(block) % alignment == 0;
}

class CheckingUpstream final : public std::pmr::memory_resource {
 public:
  static constexpr std::size_t never = std::numeric_limits<std::size_t>::max();

  // Fails the test unless everything has come back.
  ~CheckingUpstream() override;

  // Throws std::bad_alloc once this many more requests have been served.
  void fail_after(std::size_t requests) { requests_left_ = requests; }

  // Likewise while a request would take it over this.
  void set_budget(std::size_t bytes) { budget_ = bytes; }

  std::size_t bytes_out() const { return bytes_out_; }
  std::size_t requests() const { return requests_; }
  bool contains(const void* first, std::size_t bytes) const;

 private:
  struct Request {
    std::size_t bytes;
    std::size_t alignment;
  };

  void* do_allocate(std::size_t bytes, std::size_t alignment) override;
  void do_deallocate(void* block, std::size_t bytes, std::size_t alignment) override;
  bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }

  std::map<std::uintptr_t, Request> out_;
  std::size_t bytes_out_ = 0;
  std::size_t requests_ = 0;
  std::size_t requests_left_ = never;
  std::size_t budget_ = never;
};

}  // namespace particlebench::test
