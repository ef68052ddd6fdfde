#include "os/counters.hpp"

#include <gtest/gtest.h>

#include <array>

#include "os/system_memory.hpp"

namespace particlebench::bench::os {
namespace {

void touch_fresh_pages(int pages) {
  for (int i = 0; i < pages; ++i) *static_cast<volatile char*>(AnonymousMemory(1).data()) = 1;
}

// Page faults go through the same calls as cycles, and a virtual machine has them too.
TEST(Counters, CountOnlyBetweenStartAndStop) {
  const Counters counters(std::array{Event::page_faults});
  if (!counters.any_available()) GTEST_SKIP() << "the OS offers no event counters";
  touch_fresh_pages(500);
  Counters::start();
  touch_fresh_pages(100);
  Counters::stop();
  touch_fresh_pages(500);
  EXPECT_GE(counters.totals().front(), 100);
  EXPECT_LT(counters.totals().front(), 400);
}

TEST(Counters, ARefusalSaysHowToAllowThem) {
  EXPECT_NE(explain_refusal(std::errc::permission_denied, 3).find("perf_event_paranoid=2"),
            std::string::npos);
  EXPECT_NE(explain_refusal(std::errc::operation_not_permitted, 2).find("sandbox"),
            std::string::npos);
  EXPECT_EQ(explain_refusal(std::errc::no_such_file_or_directory, 3), "the OS offers none here");
}

}  // namespace
}  // namespace particlebench::bench::os
