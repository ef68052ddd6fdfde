#include "allocators/checking_upstream.hpp"

#include <gtest/gtest.h>

#include <cstring>
#include <new>

namespace particlebench::test {

CheckingUpstream::~CheckingUpstream() { EXPECT_EQ(out_.size(), 0U) << "blocks never came back"; }

bool CheckingUpstream::contains(const void* first, std::size_t bytes) const {
  const auto address = reinterpret_cast<std::uintptr_t>(first);
  auto block = out_.upper_bound(address);
  if (block == out_.begin()) return false;
  --block;
  return address + bytes <= block->first + block->second.bytes;
}

void* CheckingUpstream::do_allocate(std::size_t bytes, std::size_t alignment) {
  if (requests_left_ == 0 || bytes > budget_ - bytes_out_) throw std::bad_alloc();
  --requests_left_;
  ++requests_;
  // An odd multiple of the alignment, full of rubbish, so that nothing passes by luck.
  void* const base = ::operator new(alignment + bytes, std::align_val_t{2 * alignment});
  void* const block = static_cast<std::byte*>(base) + alignment;
  std::memset(block, 0xcd, bytes);
  out_[reinterpret_cast<std::uintptr_t>(block)] = {bytes, alignment};
  bytes_out_ += bytes;
  return block;
}

void CheckingUpstream::do_deallocate(void* block, std::size_t bytes, std::size_t alignment) {
  const auto found = out_.find(reinterpret_cast<std::uintptr_t>(block));
  ASSERT_TRUE(found != out_.end()) << "upstream never gave out " << block;
  ASSERT_EQ(bytes, found->second.bytes);
  ASSERT_EQ(alignment, found->second.alignment);
  // AddressSanitizer objects here if the block came back poisoned.
  std::memset(block, 0xdd, bytes);
  out_.erase(found);
  bytes_out_ -= bytes;
  ::operator delete(static_cast<std::byte*>(block) - alignment, std::align_val_t{2 * alignment});
}

}  // namespace particlebench::test
