// With PARTICLEBENCH_AS_MSVC: an operator whose operands that compiler may evaluate in any order
// costs a kernel its packs, and so cannot change its result.
#include <particlebench/in_place.hpp>
#include <vector>

struct Counter {
  int count, seen;
};
PARTICLEBENCH_FIELDS(Counter, count, seen);

namespace {

bool is_right_without_packs(auto kernel, int seen) {
  std::vector<Counter> counters(20, {1, 0});
  counters.resize(particlebench::update_in_place(counters, particlebench::pure(kernel)));
  return counters.size() == 20 && counters[9].seen == seen &&
         !particlebench::runs_in_packs<Counter>(particlebench::pure(kernel));
}

}  // namespace

int main() {
  // NOLINTBEGIN(bugprone-inc-dec-in-conditions): the order is what is tested
  const auto both = [](auto& p) { return ++p.count > 1 && (p.seen = p.count) > 0; };
  const auto either = [](auto& p) { return ++p.count > 1 || ++p.seen > 0; };
  const auto shifted = [](auto& p) { return (p.seen = ++p.count << p.count) > 0; };
  // NOLINTEND(bugprone-inc-dec-in-conditions)
  const bool right = is_right_without_packs(both, 2) && is_right_without_packs(either, 0) &&
                     is_right_without_packs(shifted, 8);
  return right ? 0 : 1;
}
