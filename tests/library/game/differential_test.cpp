// Every kernel on every container must give the bits that a plain loop over a std::vector gives.
#include <gtest/gtest.h>

#include <algorithm>
#include <functional>
#include <span>
#include <vector>

#include "game/containers.hpp"
#include "game/kernels.hpp"

namespace particlebench::test {
namespace {

using Prints = std::vector<std::uint64_t>;

struct NoteIn {
  void operator()(const auto& particle) const { prints.push_back(fingerprint(particle)); }
  Prints& prints;
};

struct Frame {
  Prints live, dead, drawn;
};

template <class Kernel>
Frame expected_frame(std::vector<typename Kernel::Particle>& particles, const Kernel& kernel) {
  Frame frame;
  std::vector<typename Kernel::Particle> survivors;
  for (auto& particle : particles) {
    if (kernel(particle)) {
      Corner vertex{};
      Kernel::draw(particle, vertex);
      frame.drawn.push_back(fingerprint(vertex));
      frame.live.push_back(fingerprint(particle));
      survivors.push_back(particle);
    } else {
      frame.dead.push_back(fingerprint(particle));
    }
  }
  particles = survivors;
  return frame;
}

void expect_same(Prints actual, Prints expected, bool in_order, const char* what) {
  if (!in_order) {
    std::sort(actual.begin(), actual.end());
    std::sort(expected.begin(), expected.end());
  }
  EXPECT_TRUE(actual == expected) << "the " << what << " differ";
}

template <class Kernel>
using Play = std::function<Frame(std::span<const typename Kernel::Particle>, const Kernel&)>;

// Each choice runs until all of its particles have died or it has had its frames.
template <class Kernel>
void compare(bool in_order, int most_births, const std::function<Play<Kernel>()>& start) {
  for (int choice = 0; choice < Kernel::choices; ++choice) {
    const Play<Kernel> play = start();
    Random random(7 + choice);
    std::vector<typename Kernel::Particle> model;
    std::size_t deaths = 0;
    for (const std::size_t births : {21, most_births, 0, 17, 0, 0, 3, 70}) {
      SCOPED_TRACE("choice " + std::to_string(choice) + ", " + std::to_string(births) + " births");
      std::vector<typename Kernel::Particle> newborns;
      while (newborns.size() < births)
        newborns.push_back(random_particle<typename Kernel::Particle>(random));
      model.insert(model.end(), newborns.begin(), newborns.end());
      const Frame expected = expected_frame(model, Kernel{choice});
      const Frame actual = play(newborns, Kernel{choice});
      expect_same(actual.live, expected.live, in_order, "living");
      expect_same(actual.dead, expected.dead, false, "dead");
      expect_same(actual.drawn, expected.drawn, in_order, "vertices");
      if (testing::Test::HasFailure()) return;
      deaths += expected.dead.size();
    }
    EXPECT_GT(deaths, 10U);
    EXPECT_GT(model.size(), 10U);
  }
}

// `wrap` makes the kernel that the container gets, from the generic one.
template <class Maker, class Kernel>
void expect_the_vectors_bits(auto wrap, auto draw, int most_births = 130) {
  using P = typename Kernel::Particle;
  using C = decltype(Maker::template make<P>());
  compare<Kernel>(C::traits.keeps_order, most_births, [&] {
    const std::shared_ptr<C> container(new C(Maker::template make<P>()));
    return [=](std::span<const P> newborns, const Kernel& kernel) {
      Frame frame;
      container->spawn_batch(newborns);
      std::vector<Corner> vertices(container->size(), Corner{.untouched = 0, .unlisted = 0});
      vertices.resize(container->update_and_draw(wrap(kernel), draw, vertices, NoteIn{frame.dead}));
      for (const Corner& vertex : vertices) frame.drawn.push_back(fingerprint(vertex));
      container->for_each(NoteIn{frame.live});
      return frame;
    };
  });
}

template <class Kernel>
struct DrawOf {
  static constexpr detail::Policy policy = detail::Policy::simd;
  void operator()(const auto& p, auto& vertex) const { Kernel::draw(p, vertex); }
};

struct InSimd {
  auto operator()(auto kernel) const { return simd(kernel); }
};

template <class Maker, class Kernel>
void expect_the_vectors_bits() {
  expect_the_vectors_bits<Maker, Kernel>(InSimd{}, DrawOf<Kernel>{});
}

// Optimised, every kernel runs on each way of loading a pack. Under the sanitisers, where SIMD code
// takes long to compile, SoaSimd stands for them. The scalar containers run a kernel as it is, so
// they need only the most awkward struct.
#ifdef SIMD_CONTAINERS_ONLY
using Makers = testing::Types<make::Simd, make::Ordered, make::SimdPool, make::SwapSimd>;
using OtherMakers = testing::Types<make::Parallel, make::Emitters, make::BitmapSimd>;
using OthersKernel = SparkKernel;
using SoaMakers = testing::Types<make::Ordered>;
#else
using Makers = testing::Types<make::Simd, make::Swap>;
using OtherMakers = testing::Types<make::Scalar, make::Plain, make::Bitmap, make::OnAllocator,
                                   make::Bins, make::Flat, make::Free, make::FreeDoubly>;
using OthersKernel = DebrisKernel;
using SoaMakers = testing::Types<make::Scalar>;
#endif

template <class Maker>
class Sample : public testing::Test {};
TYPED_TEST_SUITE(Sample, OtherMakers, MakerNames);

TYPED_TEST(Sample, OneKernel) { expect_the_vectors_bits<TypeParam, OthersKernel>(); }

template <class Maker>
class Differential : public testing::Test {};
TYPED_TEST_SUITE(Differential, Makers, MakerNames);

TYPED_TEST(Differential, NestedVectors) { expect_the_vectors_bits<TypeParam, SparkKernel>(); }

TYPED_TEST(Differential, EveryOperatorAndFunction) {
  expect_the_vectors_bits<TypeParam, DebrisKernel>();
}

template <class Maker>
class SoaDifferential : public testing::Test {};
TYPED_TEST_SUITE(SoaDifferential, SoaMakers, MakerNames);

TYPED_TEST(SoaDifferential, AKernelThatNamesItsType) {
  const auto named = [](const SparkKernel& kernel) {
    return [kernel](Spark& p) {
      if (p.texture == nullptr) ADD_FAILURE() << "the kernel ran on an empty slot";
      return kernel(p);
    };
  };
  expect_the_vectors_bits<TypeParam, SparkKernel>(named, DrawOf<SparkKernel>{});
}

TYPED_TEST(SoaDifferential, ADrawThatNamesItsTypes) {
  expect_the_vectors_bits<TypeParam, SparkKernel>(InSimd{}, &SparkKernel::draw<Spark, Corner>);
}

TYPED_TEST(Differential, OverManyPages) {
  expect_the_vectors_bits<TypeParam, SparkKernel>(InSimd{}, DrawOf<SparkKernel>{}, 17'000);
}

TEST(Bounds, AreTheSameFromPacksAsFromLoneParticles) {
  const auto box_from = [](auto container) {
    Random random(3);
    for (int i = 0; i < 37; ++i) container.spawn(random_particle<Spark>(random));
    Bounds bounds;
    container.update(simd([&bounds](auto& p) {
      bounds.add(p.pos.x, pb::sqrt(p.pos.y), p.vel.z * 0);
      return p.age > 0;
    }));
    EXPECT_FALSE(bounds.empty());
    return std::bit_cast<std::array<std::uint32_t, 6>>(bounds);
  };
  EXPECT_EQ(box_from(SoaSimd<Spark>()), box_from(SwapVector<Spark>()));
  EXPECT_TRUE(Bounds().empty());
}

TEST(SoaSimd, GivesPacksOnlyToASimdKernel) {
  SoaSimd<Spark> sparks;
  for (int i = 0; i < 5; ++i) sparks.spawn({});
  bool had_packs = false;
  const auto tell = [&](auto& p) {
    had_packs |= detail::AnyPack<decltype(p.age)>;
    return true;
  };
  sparks.update(simd(tell));
  EXPECT_TRUE(std::exchange(had_packs, false));
  sparks.update(pure(tell));
  EXPECT_FALSE(had_packs);
  Corner vertices[5];
  sparks.update_and_draw(tell, simd([&](const auto& p, auto& /*vertex*/) { tell(p); }), vertices);
  EXPECT_TRUE(had_packs);
  sparks.update([next = 0U](auto& p) mutable {
    p.colour = next++;
    return true;
  });
  std::uint32_t expected = 0;
  sparks.for_each([&](const Spark& p) { EXPECT_EQ(p.colour, expected++); });
  EXPECT_EQ(expected, 5U);
}

}  // namespace
}  // namespace particlebench::test
