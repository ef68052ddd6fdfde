// A rival: the sparse-set storage of Michele Caini's EnTT. As its docs advise for speed, it uses
// the storage with no registry, and erases the current element while it iterates. Needs EnTT's
// headers. Keeps: neither order nor addresses.
#pragma once
#include "particlebench/detail/base/hide_macros.hpp"

#include <cstddef>
#include <cstdint>
#include <entt/entity/storage.hpp>
#include <vector>

#include "particlebench/container_base.hpp"
#include "particlebench/detail/base/storage.hpp"

namespace particlebench::detail {

enum class EnttId : std::uint32_t {};

// entt::entity keeps 12 bits for a version, and so stops at a million particles.
struct EnttIdTraits {
  using value_type = EnttId;
  using entity_type = std::uint32_t;
  using version_type = std::uint16_t;
  static constexpr entity_type entity_mask = 0x3fffffff;
  static constexpr entity_type version_mask = 0x3;
};

}  // namespace particlebench::detail

template <>
struct entt::entt_traits<particlebench::detail::EnttId>
    : entt::basic_entt_traits<particlebench::detail::EnttIdTraits> {
  static constexpr std::size_t page_size = ENTT_SPARSE_PAGE;
};

namespace particlebench {

template <class P>
class EnttStorage : public detail::FilterBase<EnttStorage<P>, P> {
 public:
  static constexpr Traits traits{};

  bool spawn(const P& particle) {
    this->guard().assert_not_updating();
    if (free_.empty()) {
      // With room for every identifier, an update allocates nothing.
      detail::make_room(free_, live_.size() + 1);
      free_.push_back(static_cast<detail::EnttId>(live_.size()));
    }
    live_.emplace(free_.back(), particle);
    free_.pop_back();
    return true;
  }

  std::size_t size() const { return live_.size(); }

  void for_each(auto visit) const {
    for (const P& particle : live_) visit(particle);
  }

  void reserve(std::size_t particles) {
    this->guard().assert_not_updating();
    if (particles > live_.capacity()) live_.reserve(2 * particles);
  }

 private:
  friend detail::FilterBase<EnttStorage, P>;

  void filter(auto lives) {
    for (auto [id, particle] : live_.each()) {
      if (!lives(particle)) [[unlikely]] {
        live_.erase(id);
        free_.push_back(id);
      }
    }
  }

  entt::basic_storage<P, detail::EnttId> live_;
  std::vector<detail::EnttId> free_;
};

}  // namespace particlebench
#include "particlebench/detail/base/restore_macros.hpp"
