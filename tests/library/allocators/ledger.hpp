// Takes blocks from an allocator, and checks that each is aligned, lies in upstream's memory,
// overlaps no other and keeps its contents until it is freed.
#pragma once

#include <cstddef>
#include <cstring>
#include <iterator>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

#include "allocators/checking_upstream.hpp"
#include "allocators/subjects.hpp"

namespace particlebench::test {

class Ledger {
 public:
  Ledger(AnyAllocator& allocator, const CheckingUpstream& upstream)
      : allocator_(allocator), upstream_(upstream) {}

  void* allocate(std::size_t bytes, std::size_t alignment) {
    auto* const first = static_cast<char*>(allocator_.allocate(bytes, alignment));
    require(first != nullptr, "is null");
    require(is_aligned(first, alignment), "is misaligned");
    require(upstream_.contains(first, bytes), "is not in upstream's memory");
    const auto [extent, is_new] = ends_.emplace(first, first + bytes);
    require(is_new, "was given out twice");
    require(extent == ends_.begin() || std::prev(extent)->second <= first,
            "overlaps the one before");
    require(std::next(extent) == ends_.end() || first + bytes <= std::next(extent)->first,
            "overlaps the one after");
    blocks_.push_back({first, bytes, alignment, ++fill_});
    std::memset(first, fill_, bytes);
    bytes_ += bytes;
    return first;
  }

  void free(std::size_t index) {
    const Block block = blocks_[index];
    // A block is all one value if it equals itself shifted by a byte.
    require(block.bytes == 0 || (static_cast<unsigned char>(*block.first) == block.fill &&
                                 std::memcmp(block.first, block.first + 1, block.bytes - 1) == 0),
            "lost its contents");
    blocks_[index] = blocks_.back();
    blocks_.pop_back();
    ends_.erase(block.first);
    bytes_ -= block.bytes;
    allocator_.deallocate(block.first, block.bytes, block.alignment);
  }

  void free_all() {
    while (!blocks_.empty()) free(blocks_.size() / 2);
  }

  std::size_t blocks() const { return blocks_.size(); }
  std::size_t bytes() const { return bytes_; }

 private:
  struct Block {
    char* first;
    std::size_t bytes;
    std::size_t alignment;
    unsigned char fill;
  };

  // Throws, since going on with a bad block would only crash.
  static void require(bool holds, const char* otherwise) {
    if (!holds) throw std::runtime_error(std::string("a block ") + otherwise);
  }

  AnyAllocator& allocator_;
  const CheckingUpstream& upstream_;
  std::vector<Block> blocks_;
  std::map<char*, char*> ends_;
  std::size_t bytes_ = 0;
  unsigned char fill_ = 0;
};

}  // namespace particlebench::test
