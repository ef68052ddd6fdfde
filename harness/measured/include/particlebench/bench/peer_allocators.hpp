// Other people's allocators as byte allocators, each in its fastest single-purpose form.
#pragma once

#include <boost/pool/pool.hpp>
#include <cstddef>
#include <cstdlib>
#include <memory>
#include <memory_resource>

#ifdef PARTICLEBENCH_HAS_FOONATHAN
#include <foonathan/memory/memory_pool.hpp>
#endif

namespace particlebench::bench {

struct SystemMalloc {
  static void* allocate(std::size_t bytes, std::size_t /*alignment*/) { return std::malloc(bytes); }
  static void deallocate(void* block, std::size_t /*bytes*/, std::size_t /*alignment*/) {
    std::free(block);
  }
};

// With a buffer that holds the largest frame, so that it never calls upstream.
class Monotonic {
 public:
  explicit Monotonic(std::size_t frame_bytes)
      : bytes_(frame_bytes), buffer_(new std::byte[bytes_]), resource_(buffer_.get(), bytes_) {}
  void* allocate(std::size_t bytes, std::size_t alignment) {
    return resource_.allocate(bytes, alignment);
  }
  void deallocate(void* block, std::size_t bytes, std::size_t alignment) {
    resource_.deallocate(block, bytes, alignment);
  }
  // Microsoft's release() does not go back to the start of the buffer.
  void reset() {
    std::destroy_at(&resource_);
    std::construct_at(&resource_, buffer_.get(), bytes_);
  }

 private:
  std::size_t bytes_;
  std::unique_ptr<std::byte[]> buffer_;
  std::pmr::monotonic_buffer_resource resource_;
};

// GCC 12's misaligns a block whose size is not a multiple of its alignment.
class StandardPool {
 public:
  void* allocate(std::size_t bytes, std::size_t alignment) {
    return resource_.allocate(rounded(bytes, alignment), alignment);
  }
  void deallocate(void* block, std::size_t bytes, std::size_t alignment) {
    resource_.deallocate(block, rounded(bytes, alignment), alignment);
  }

 private:
  static std::size_t rounded(std::size_t bytes, std::size_t alignment) {
    return (bytes + alignment - 1) & ~(alignment - 1);
  }

  std::pmr::unsynchronized_pool_resource resource_;
};

// The pool under fast_pool_allocator, with no lock and no singleton. Its frees are unordered: O(1).
class BoostPool {
 public:
  BoostPool(std::size_t block_bytes, std::size_t alignment)
      : pool_((block_bytes + alignment - 1) / alignment * alignment) {}
  void* allocate(std::size_t /*bytes*/, std::size_t /*alignment*/) { return pool_.malloc(); }
  void deallocate(void* block, std::size_t /*bytes*/, std::size_t /*alignment*/) {
    pool_.free(block);
  }

 private:
  boost::pool<> pool_;
};

#ifdef PARTICLEBENCH_HAS_FOONATHAN
class FoonathanPool {
  using Pool = foonathan::memory::memory_pool<foonathan::memory::node_pool>;

 public:
  FoonathanPool(std::size_t block_bytes, std::size_t alignment)
      : pool_((block_bytes + alignment - 1) / alignment * alignment,
              Pool::min_block_size(block_bytes + alignment, 32)) {}
  void* allocate(std::size_t /*bytes*/, std::size_t /*alignment*/) { return pool_.allocate_node(); }
  void deallocate(void* block, std::size_t /*bytes*/, std::size_t /*alignment*/) {
    pool_.deallocate_node(block);
  }

 private:
  Pool pool_;
};
#endif

}  // namespace particlebench::bench
