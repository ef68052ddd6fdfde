// The free update and update_and_draw, on containers that a game wrote itself.
#include <gtest/gtest.h>

#include <array>
#include <cstddef>

#include "game/any_numbered.hpp"
#include "particlebench/containers/stable_vector.hpp"

namespace particlebench::test {
namespace {

// A game's own container, with only the members that concepts.hpp asks for.
struct FourMembers {
  using value_type = Numbered;
  static constexpr Traits traits{};
  bool spawn(const Numbered& p) { return inner.spawn(p); }
  void update(auto kernel) { inner.update(kernel); }
  std::size_t size() const { return inner.size(); }
  void for_each(auto visit) const { inner.for_each(visit); }
  StableVector<Numbered> inner;
};

TEST(FreeFunctions, ReportAndDrawForAContainerWithFourMembers) {
  FourMembers container;
  spawn_ids(container, 1, 6);
  Ids dead;
  const auto note = [&](const Numbered& p) { dead.push_back(p.id); };
  update(container, KillEvery{2}, note);
  std::array<Numbered, 1> vertices{};
  EXPECT_EQ(update_and_draw(container, KillEvery{5}, CopyAll{}, vertices, note), 1U);
  EXPECT_EQ(dead, (Ids{2, 4, 6, 5}));
  EXPECT_EQ(vertices[0].id, 1);
  EXPECT_EQ(container.size(), 2U);
}

}  // namespace
}  // namespace particlebench::test
