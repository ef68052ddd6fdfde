// A container of Numbered with its type erased, so that a test's body is compiled only once.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory_resource>
#include <optional>
#include <span>
#include <vector>

#include "particlebench/concepts.hpp"
#include "particlebench/fields.hpp"

struct Numbered {
  std::int32_t id;
  std::int32_t updates;
};
PARTICLEBENCH_FIELDS(Numbered, id, updates);

namespace particlebench::test {

// Kills the multiples of `divisor`, and counts its calls in the others.
struct KillEvery {
  static constexpr detail::Policy policy = detail::Policy::simd;
  auto operator()(auto& p) const {
    ++p.updates;
    return p.id % divisor != 0;
  }
  int divisor;
};

inline constexpr KillEvery kill_none{1'000'000};

struct CopyAll {
  static constexpr detail::Policy policy = detail::Policy::simd;
  void operator()(const auto& p, auto& vertex) const {
    vertex.id = p.id;
    vertex.updates = p.updates;
  }
};

void spawn_ids(auto& container, int first, int last) {
  for (int id = first; id <= last; ++id) container.spawn({id, 0});
}

using Ids = std::vector<int>;
using VisitNumbered = std::function<void(const Numbered&)>;

// It is empty until one of the first three has been called, which allocate nothing of their own.
class AnyNumbered {
 public:
  virtual ~AnyNumbered() = default;
  virtual void construct(std::pmr::memory_resource* memory) = 0;
  virtual void move_construct(AnyNumbered& from) = 0;
  virtual void copy_construct(const AnyNumbered& from) = 0;
  virtual void move_assign(AnyNumbered& from) = 0;
  virtual void copy_assign(const AnyNumbered& from) = 0;

  virtual bool spawn(const Numbered& particle) = 0;
  virtual std::size_t spawn_batch(std::span<const Numbered> batch) = 0;
  virtual void update(KillEvery kernel) = 0;
  virtual void update(KillEvery kernel, const VisitNumbered& on_death) = 0;
  virtual void update_with(const std::function<bool(Numbered&)>& kernel) = 0;
  virtual std::size_t update_and_draw(KillEvery kernel, std::span<Numbered> vertices) = 0;
  virtual std::size_t draw(std::span<Numbered> vertices) = 0;
  virtual void for_each(const VisitNumbered& visit) const = 0;
  virtual std::size_t size() const = 0;
  virtual bool empty() const = 0;
  virtual void reserve(std::size_t particles) = 0;
  virtual void shrink_to_fit() = 0;
  virtual void clear() = 0;
};

template <class Maker>
class NumberedIn final : public AnyNumbered {
  using C = decltype(Maker::template make<Numbered>());
  static_assert(std::is_nothrow_move_constructible_v<C>);
  static C& of(const AnyNumbered& any) {
    return *const_cast<NumberedIn&>(static_cast<const NumberedIn&>(any)).c_;
  }

 public:
  static constexpr Traits traits = C::traits;

  void construct(std::pmr::memory_resource* memory) override {
    c_.emplace(Maker::template make<Numbered>(memory));
  }
  void move_construct(AnyNumbered& from) override { c_.emplace(std::move(of(from))); }
  void move_assign(AnyNumbered& from) override { *c_ = std::move(of(from)); }
  void copy_construct([[maybe_unused]] const AnyNumbered& from) override {
    if constexpr (Maker::is_recommended) c_.emplace(of(from));
  }
  void copy_assign([[maybe_unused]] const AnyNumbered& from) override {
    if constexpr (Maker::is_recommended) *c_ = of(from);
  }

  bool spawn(const Numbered& particle) override { return c_->spawn(particle); }
  std::size_t spawn_batch(std::span<const Numbered> batch) override {
    return c_->spawn_batch(batch);
  }
  void update(KillEvery kernel) override { c_->update(kernel); }
  void update(KillEvery kernel, const VisitNumbered& on_death) override {
    c_->update(kernel, std::ref(on_death));
  }
  void update_with(const std::function<bool(Numbered&)>& kernel) override {
    c_->update([&](Numbered& p) { return kernel(p); });
  }
  std::size_t update_and_draw(KillEvery kernel, std::span<Numbered> vertices) override {
    return c_->update_and_draw(kernel, CopyAll{}, vertices);
  }
  std::size_t draw(std::span<Numbered> vertices) override { return c_->draw(CopyAll{}, vertices); }
  void for_each(const VisitNumbered& visit) const override { c_->for_each(std::ref(visit)); }
  std::size_t size() const override { return c_->size(); }
  bool empty() const override { return c_->empty(); }
  void reserve(std::size_t particles) override { c_->reserve(particles); }
  void shrink_to_fit() override { c_->shrink_to_fit(); }
  void clear() override { c_->clear(); }

 private:
  std::optional<C> c_;
};

}  // namespace particlebench::test
