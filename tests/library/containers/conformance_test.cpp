// What every container must do. Lockstep checks the contents and the traits after each step.
#include <gtest/gtest.h>

#include <cstring>
#include <memory>
#include <ostream>

#include "containers/heap_usage.hpp"
#include "containers/lockstep.hpp"

namespace particlebench::test {

void PrintTo(const ContainerUnderTest& subject, std::ostream* out) { *out << subject.name; }

namespace {

constexpr std::size_t ample_capacity = 2000;

// A plain Euler step, the integer one, and one that has payload to move.
constexpr Workload sample_workloads[]{basic_workload, {36, Kernel::fixed}, {64, Kernel::full}};

class ContainerConformance : public testing::TestWithParam<ContainerUnderTest> {};

TEST_P(ContainerConformance, MatchesTheModelOnEverySizeAndKernel) {
  for (const Workload& workload : all_workloads()) {
    if (!covers(GetParam().coverage, workload)) continue;
    Lockstep run(GetParam(), workload, 400);
    Random random(1);
    run.spawn(140, 10);
    for (int frame = 0; frame < 14; ++frame) {
      run.update();
      run.spawn(random.below(30), 10);
    }
    run.update(10);
    EXPECT_EQ(run.size(), 0U) << workload.name();
  }
}

TEST_P(ContainerConformance, MatchesTheModelOverALongIrregularRun) {
  Lockstep run(GetParam(), {36, Kernel::collide}, ample_capacity);
  Random random(2);
  for (int round = 0; round < 100; ++round) {
    const std::size_t count = random.below(random.below(8) == 0 ? 150 : 10);
    run.spawn(count, random.between(1, 40));
    run.update(random.between(0, 3));
  }
  run.update(40);
  EXPECT_EQ(run.size(), 0U);
}

TEST_P(ContainerConformance, TakesBurstsAroundPackAndPageBoundaries) {
  for (const Workload& workload : sample_workloads) {
    if (!covers(GetParam().coverage, workload)) continue;
    Lockstep run(GetParam(), workload, ample_capacity);
    for (const std::size_t burst : {0, 1, 15, 16, 17, 63, 64, 65, 128, 129, 700, 2}) {
      run.spawn(burst, 3);
      ASSERT_EQ(run.size(), burst);
      run.update(3);
    }
  }
}

TEST_P(ContainerConformance, KeepsAFewSurvivorsWhileBurstsDieAllAtOnce) {
  Lockstep run(GetParam(), basic_workload, ample_capacity);
  for (std::size_t survivors = 1; survivors <= 6; ++survivors) {
    run.spawn(1, 10'000);
    run.spawn(200, 1);
    run.update();
    EXPECT_EQ(run.size(), survivors);
  }
}

TEST_P(ContainerConformance, GrowsRejectsOrEvictsAsDeclared) {
  const bool grows = GetParam().traits.when_full == WhenFull::grow;
  for (const Workload& workload : sample_workloads) {
    if (!covers(GetParam().coverage, workload)) continue;
    for (const std::size_t capacity : {0, 1, 2, 20}) {
      SCOPED_TRACE(capacity);
      Lockstep run(GetParam(), workload, capacity);
      run.update();
      run.spawn(30, 6);
      EXPECT_EQ(run.size(), grows ? 30 : capacity);
      for (int frame = 0; frame < 8; ++frame) {
        run.update();
        run.spawn(7, 6);
      }
    }
  }
}

TEST_P(ContainerConformance, TakesNoMoreMemoryWithEachRefill) {
  constexpr std::size_t population = 300;
  const std::unique_ptr<AnyContainer> container(GetParam().create(basic_workload, population));
  Random random(3);
  const std::string particle = basic_workload.make_particle(random, 0, 1);
  const auto fill_and_empty = [&](int times) {
    for (int i = 0; i < times; ++i) {
      while (container->size() < population) ASSERT_TRUE(container->spawn(particle.data()));
      container->update(Kernel::euler);
      ASSERT_EQ(container->size(), 0U);
    }
  };
  fill_and_empty(5);
  const std::size_t settled = heap_bytes_in_use();
  fill_and_empty(40);
  // The slack is for malloc's caches and threads that start late. It is under one byte a spawn.
  EXPECT_LE(heap_bytes_in_use(), settled + 8192);
}

// A sum, so that the order of the particles does not matter.
std::uint64_t checksum(const AnyContainer& container, std::size_t particle_bytes) {
  std::uint64_t sum = 0;
  container.for_each([&](const void* particle) {
    std::uint64_t hash = 0;
    for (std::size_t offset = 0; offset < particle_bytes; offset += sizeof(std::uint32_t)) {
      std::uint32_t word = 0;
      std::memcpy(&word, static_cast<const char*>(particle) + offset, sizeof word);
      hash = mix(hash + word + 1);
    }
    sum += hash;
  });
  return sum;
}

std::uint64_t golden_run(decltype(ContainerUnderTest::create) create, Coverage coverage) {
  std::uint64_t total = 0;
  for (const Workload& workload : all_workloads()) {
    if (!covers(coverage, workload)) continue;
    const std::unique_ptr<AnyContainer> container(create(workload, 200));
    Random random(4);
    for (std::uint32_t id = 0; id < 160; ++id) {
      container->spawn(workload.make_particle(random, id, 12).data());
      if (id % 20 == 19) container->update(workload.kernel);
    }
    total = mix(total + checksum(*container, workload.bytes));
  }
  return total;
}

// The same on every platform, compiler and instruction set. Only a change to a kernel or to the
// test's particles may change it.
constexpr std::uint64_t golden_checksum = 0x6cbd9468ee18b9e5;

AnyContainer* create_model(const Workload& workload, std::size_t /*capacity*/) {
  return new Model(workload);
}

TEST(ContainerModel, GivesTheGoldenChecksum) {
  EXPECT_EQ(golden_run(create_model, Coverage::full), golden_checksum);
}

TEST_P(ContainerConformance, GivesTheModelsChecksum) {
  EXPECT_EQ(golden_run(GetParam().create, GetParam().coverage),
            golden_run(create_model, GetParam().coverage));
}

INSTANTIATE_TEST_SUITE_P(All, ContainerConformance, testing::ValuesIn(subjects()),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace particlebench::test
