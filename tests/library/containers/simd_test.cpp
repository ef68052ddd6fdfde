// What the SIMD containers promise beyond conformance.
#include <gtest/gtest.h>

#include <algorithm>
#include <cctype>
#include <memory>
#include <string>
#include <vector>

#include "containers/heap_usage.hpp"
#include "containers/lockstep.hpp"
#include "containers/subject.hpp"

namespace particlebench::test {
namespace {

TEST(SimdTarget, IsTheOneThatTheBuildAskedFor) {
  // Highway's versions differ in how they capitalise the names.
  std::string name = compiled_simd_target();
  for (char& letter : name) letter = static_cast<char>(std::toupper(letter));
  EXPECT_TRUE(std::string(intended_simd_target()).find(name) != std::string::npos)
      << name << " is not among " << intended_simd_target();
}

TEST(SoaContainers, MatchTheModelAsTheyGrowLargeAndShrinkBack) {
  std::size_t tested = 0;
  for (const ContainerUnderTest& subject : subjects()) {
    if (!std::string(subject.name).starts_with("Soa")) continue;
    SCOPED_TRACE(subject.name);
    Lockstep run(subject, {64, Kernel::full}, 0);
    run.spawn(20'000, 8);
    for (const std::size_t births : {6000, 2000, 0, 1, 0, 0}) {
      run.update();
      run.spawn(births, 8);
    }
    EXPECT_LT(run.size(), 15'000U);
    run.update(2);
    ++tested;
  }
  EXPECT_GE(tested, 2U);
}

// Peak heap bytes over live bytes, at a steady population and through at least one compaction.
double peak_overhead(const ContainerUnderTest& subject, std::size_t population) {
  Random random(6);
  const std::size_t before = heap_bytes_in_use();
  const std::unique_ptr<AnyContainer> container(subject.create(basic_workload, 0));
  std::size_t peak = before;
  for (int frame = 0; frame < 12; ++frame) {
    for (std::size_t live = container->size(); live < population; ++live) {
      container->spawn(basic_workload.make_particle(random, 0, 12).data());
    }
    peak = std::max(peak, heap_bytes_in_use());
    container->update(Kernel::euler);
    peak = std::max(peak, heap_bytes_in_use());
  }
  return static_cast<double>(peak - before) / static_cast<double>(population * sizeof(Particle));
}

void expect_modest_memory(const std::string& name) {
  const auto subject =
      std::find_if(subjects().begin(), subjects().end(),
                   [&](const ContainerUnderTest& each) { return each.name == name; });
  ASSERT_TRUE(subject != subjects().end());
  // Small steps, so that some population lies just past a growth.
  for (std::size_t population = 2500; population < 14'000; population += population / 10) {
    const double overhead = peak_overhead(*subject, population);
    EXPECT_GE(overhead, 1.0) << "the measurement missed memory at " << population;
    EXPECT_LT(overhead, 2.2) << "at " << population;
  }
}

TEST(SoaSimd, PeaksUnder2Point2TimesTheLiveBytes) { expect_modest_memory("SoaSimd"); }
TEST(SoaOrdered, PeaksUnder2Point2TimesTheLiveBytes) { expect_modest_memory("SoaOrdered"); }

}  // namespace
}  // namespace particlebench::test
