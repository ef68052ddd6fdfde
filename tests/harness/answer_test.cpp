#include "report/answer.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "core/text.hpp"

namespace particlebench::bench {
namespace {

struct Timing {
  const char* strategy;
  double frame_us;
  const char* keeps = "grouping";
};

class Answers : public testing::Test {
 protected:
  // The winner comes first, and swap-vector last.
  void add_cell(std::uint64_t live, const std::vector<Timing>& timings,
                const std::string& needs = "") {
    ++cells_;
    for (const Timing& timing : timings) {
      Record& row = rows_.emplace_back();
      row.command = "run";
      row.workload = "steady";
      row.model = "sprite";
      row.cache = "cold";
      row.cell = cells_;
      row.live = live;
      row.loops = 1;
      row.emitters = 1;
      row.seed = 1;
      row.render = 1;
      row.declaration = "Container particles;";
      row.catalog_name = timing.strategy;
      row.strategy = timing.strategy;
      row.keeps = timing.keeps;
      row.needs = needs;
      row.seconds = timing.frame_us / 1e6;
      row.swap_vector_ratio = timing.frame_us / timings.back().frame_us;
      row.rank = row.best_rank = &timing - timings.data() + 1;
      row.family = row.strategy.starts_with("soa") ? "soa" : "dense";
      row.status = "ok";
      row.making_ns = making_us * 1000, row.swap_vector_qualifies = needs.empty();
      row.flags = "-O3 -DNDEBUG -mavx2 -O2";
      row.simd = "AVX2";
      row.winner = row.rank == winning_rank;
      row.qualifies = row.keeps.find(needs) != std::string::npos;
    }
  }

  testing::AssertionResult says(const std::string& words) const {
    std::string text = join(answer_for(rows_), "\n");
    text.erase(
        std::ranges::unique(text, [](char a, char b) { return a == ' ' && b == ' '; }).begin(),
        text.end());
    return testing::AssertionResult(text.find(words) != std::string::npos) << text;
  }

  double making_us = 0;
  std::uint64_t winning_rank = 1;

 private:
  std::vector<Record> rows_;
  std::uint64_t cells_ = 0;
};

TEST_F(Answers, ItNamesEachCellsWinnerAndTheSaving) {
  add_cell(1000, {{"pool", 100, ""}, {"simd", 200}, {"swap-vector", 600}});
  add_cell(9000, {{"simd", 200}, {"pool", 210, ""}, {"swap-vector", 600}});
  EXPECT_TRUE(says("1,000 particles: pool, 6.00x as fast as a std::vector, saves 500 us a frame."));
  EXPECT_TRUE(says("9,000 particles: simd, 3.00x as fast as a std::vector, saves 400 us a frame."));
  EXPECT_TRUE(says("To use pool, which gives up grouping by emitter, spawn order"));
  EXPECT_TRUE(says("Built with -mavx2 -O2, for AVX2, 8 floats at a time"));
  EXPECT_FALSE(says("Making"));
}

TEST_F(Answers, ItChoosesNoWinnerOfItsOwn) {
  winning_rank = 2;
  add_cell(1000, {{"fastest", 100}, {"marked", 300}, {"swap-vector", 600}});
  EXPECT_TRUE(says("1,000 particles: marked, 2.00x"));
  EXPECT_FALSE(says("fastest"));
}

TEST_F(Answers, TheStepsAreInTheOrderOfAPortAndAnyOtherWinnerFollowsThem) {
  add_cell(1000, {{"soa-simd", 80},
                  {"update-only", 50},
                  {"soa-emitters", 100},
                  {"vector-simd", 250},
                  {"vector-read-ahead", 610},
                  {"current", 900},
                  {"swap-vector", 600}});
  EXPECT_TRUE(
      says(" your code today 900\n"
           " a plain vector (swap-vector) 600\n"
           " + read ahead (vector-read-ahead) 610\n"
           " + SIMD in place (vector-simd) 250\n"
           " + one pool for all (soa-emitters) 100\n"
           " another container (soa-simd) > 80.0\n"
           " the limit 50.0\n"));
}

TEST_F(Answers, AGameThatIsAsFastKeepsItsCode) {
  add_cell(1000, {{"soa-emitters", 100}, {"current", 104}, {"swap-vector", 600}});
  EXPECT_TRUE(says("your code today > 104"));
  EXPECT_FALSE(says("To use"));
}

TEST_F(Answers, AGameThatNeedsItsOrderGetsStepsAndCodeThatKeepIt) {
  add_cell(1000,
           {{"soa-emitters-ordered", 100, "order"},
            {"soa-emitters", 90},
            {"stable-vector", 700, "order"},
            {"swap-vector", 600}},
           "order");
  EXPECT_TRUE(says("(stable-vector) 700\n + one pool for all (soa-emitters-ordered) > 100\n"));
  EXPECT_TRUE(says("particles.update_and_draw(pb::keep_order, kernel, draw, vertices);"));
}

TEST_F(Answers, ItSaysWhatCostlyNewbornsAdd) {
  making_us = 25;
  add_cell(1000, {{"vector-simd", 100}, {"swap-vector", 600}});
  EXPECT_TRUE(says("Making the newborns adds up to 25.0 us."));
}

TEST_F(Answers, ALongSweepStillShowsEveryWinner) {
  for (std::uint64_t live = 1; live <= 30; ++live)
    add_cell(live, {{live == 29 ? "rare" : "usual", 1}, {"swap-vector", 5}});
  EXPECT_TRUE(says("29 particles: rare"));
  EXPECT_TRUE(says("and 22 more cells"));
}

}  // namespace
}  // namespace particlebench::bench
