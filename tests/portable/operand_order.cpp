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
  return is_right_without_packs([](auto& p) { return ++p.count > 1 && (p.seen = p.count) > 0; },
                                2) &&
                 is_right_without_packs([](auto& p) { return ++p.count > 1 || ++p.seen > 0; }, 0) &&
                 is_right_without_packs([](auto& p) { return (p.seen = ++p.count << p.count) > 0; },
                                        8)
             ? 0
             : 1;
}
