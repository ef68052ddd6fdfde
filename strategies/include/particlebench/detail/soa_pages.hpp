// Storage for the structure-of-arrays containers: pages of 64 particles, so that one machine word
// says which of a page's particles are dead.
//
// The fields that kernels use lie in blocks of 16 particles, one cache line a field, so a pass
// reads one ascending stream. Colour and payload lie apart, where a pass that ignores them never
// loads them. Pages come from slabs and never move, so growth copies nothing.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <new>
#include <vector>

namespace particlebench::detail {

inline constexpr std::size_t block_slots = 16;
inline constexpr std::size_t page_slots = 64;

// The lowest `count` bits, for a count from 1 to 64.
constexpr std::uint64_t low_bits(std::size_t count) { return ~std::uint64_t{0} >> (64 - count); }

template <class Scalar>
struct alignas(64) SoaBlock {
  // In the order that an Euler step reads them, which the hardware prefetcher needs.
  std::array<Scalar, block_slots> x, vx, y, vy, z, vz, age, lifespan;
};

template <class P>
struct SoaPage {
  using Scalar = typename P::Scalar;
  using Block = SoaBlock<Scalar>;
  static constexpr std::size_t blocks_per_page = page_slots / block_slots;
  static constexpr std::size_t cold_bytes = page_slots * (1 + P::payload_words) * 4;

  std::uint32_t* colours() const { return reinterpret_cast<std::uint32_t*>(cold); }

  // A row for each particle, so that moving one is a single copy.
  Scalar* payload(std::size_t slot) const {
    return reinterpret_cast<Scalar*>(colours() + page_slots) + slot * P::payload_words;
  }

  P load(std::size_t slot) const {
    const Block& block = blocks[slot / block_slots];
    const std::size_t lane = slot % block_slots;
    P p;
    p.x = block.x[lane], p.y = block.y[lane], p.z = block.z[lane];
    p.vx = block.vx[lane], p.vy = block.vy[lane], p.vz = block.vz[lane];
    p.age = block.age[lane], p.lifespan = block.lifespan[lane];
    p.colour = colours()[slot];
    if constexpr (P::payload_words > 0) std::memcpy(&p.payload, payload(slot), sizeof p.payload);
    return p;
  }

  void store(std::size_t slot, const P& p) const {
    Block& block = blocks[slot / block_slots];
    const std::size_t lane = slot % block_slots;
    block.x[lane] = p.x, block.y[lane] = p.y, block.z[lane] = p.z;
    block.vx[lane] = p.vx, block.vy[lane] = p.vy, block.vz[lane] = p.vz;
    block.age[lane] = p.age, block.lifespan[lane] = p.lifespan;
    colours()[slot] = p.colour;
    if constexpr (P::payload_words > 0) std::memcpy(payload(slot), &p.payload, sizeof p.payload);
  }

  Block* blocks;
  std::byte* cold;
  std::uint64_t dead;  // a bit for each used slot whose particle has died
  std::uint32_t link;  // for the container's own use
  bool starts_slab;
};

template <class P>
class SoaPages {
 public:
  using Page = SoaPage<P>;

  SoaPages() = default;
  SoaPages(const SoaPages&) = delete;
  SoaPages& operator=(const SoaPages&) = delete;

  ~SoaPages() {
    for (const Page& page : pages_) {
      if (page.starts_slab) ::operator delete(page.blocks, slab_alignment);
    }
  }

  // Slots in use, by the living and the dead.
  std::size_t used() const { return used_; }
  void truncate(std::size_t used) { used_ = used; }

  Page* data() { return pages_.data(); }
  P load(std::size_t index) const { return pages_[index / page_slots].load(index % page_slots); }
  void store(std::size_t index, const P& p) {
    pages_[index / page_slots].store(index % page_slots, p);
  }

  void append(const P& particle) {
    if (used_ / page_slots == pages_.size()) [[unlikely]] {
      grow();
    }
    store(used_++, particle);
  }

  // Calls step(page, used slots) in order. The count is a constant for every page but the last.
  void for_each_page(auto step) {
    Page* page = pages_.data();
    const std::size_t rest = used_ % page_slots;
    for (Page* const last = page + used_ / page_slots; page != last; ++page) {
      step(*page, std::integral_constant<std::size_t, page_slots>{});
    }
    if (rest != 0) step(*page, rest);
  }

  void for_each_live(auto visit) const {
    for (std::size_t first = 0; first < used_; first += page_slots) {
      const Page page = pages_[first / page_slots];
      std::uint64_t live = low_bits(std::min(page_slots, used_ - first)) & ~page.dead;
      for (; live != 0; live &= live - 1) {
        const P particle = page.load(static_cast<std::size_t>(std::countr_zero(live)));
        visit(particle);
      }
    }
  }

 private:
  static constexpr std::align_val_t slab_alignment{alignof(typename Page::Block)};

  // Each slab adds half again.
  [[gnu::noinline]] void grow() {
    const std::size_t count = pages_.size() / 2 + 1;
    const std::size_t block_count = count * Page::blocks_per_page;
    const std::size_t bytes = block_count * sizeof(typename Page::Block) + count * Page::cold_bytes;
    pages_.reserve(pages_.size() + count);
    auto* const blocks = static_cast<typename Page::Block*>(::operator new(bytes, slab_alignment));
    // A SIMD pass also computes on unused lanes, where stray denormals would slow it down.
    std::memset(static_cast<void*>(blocks), 0, bytes);
    auto* const cold = reinterpret_cast<std::byte*>(blocks + block_count);
    for (std::size_t i = 0; i < count; ++i) {
      pages_.push_back(
          {blocks + i * Page::blocks_per_page, cold + i * Page::cold_bytes, 0, 0, i == 0});
    }
  }

  std::vector<Page> pages_;
  std::size_t used_ = 0;
};

}  // namespace particlebench::detail
