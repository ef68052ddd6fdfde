// Every container with its type erased, and the trials that need a particle type of their own.
#pragma once

#include <cstdint>
#include <memory>
#include <ostream>
#include <vector>

#include "game/any_numbered.hpp"
#include "game/containers.hpp"

namespace particlebench::test {

// No field list, no default constructor, no assignment, and a size that is no multiple of 4.
struct Odd {
  explicit Odd(int number) : id(static_cast<std::uint8_t>(number)), rest{1, id} {}
  const std::uint8_t id;
  std::uint8_t rest[2];
};

template <class Maker>
std::vector<Odd> odd_ones_left() {
  auto container = Maker::template make<Odd>();
  for (int id = 1; id <= 200; ++id) container.spawn(Odd(id));
  for (int frame = 0; frame < 2; ++frame)
    container.update([](Odd& p) { return ++p.rest[0], p.id % 2 != 0; });
  std::vector<Odd> left;
  container.for_each([&](const Odd& p) { left.push_back(p); });
  return left;
}

struct Owner {
  int id;
  std::shared_ptr<int> owned;
};

// After each step, how many more or fewer hold the pointer than the containers say.
template <class Maker>
std::vector<long> stray_holders() {
  std::vector<long> strays;
  if constexpr (Maker::runs_destructors) {
    const auto shared = std::make_shared<int>();
    const auto expect = [&](std::size_t holders) {
      strays.push_back(shared.use_count() - 1 - static_cast<long>(holders));
    };
    {
      auto container = Maker::template make<Owner>();
      for (const int divisor : {3, 2, 7}) {
        for (int id = 1; id <= 100; ++id) container.spawn({id, shared});
        container.update([=](const Owner& p) { return p.id % divisor != 0; });
        expect(container.size());
      }
      auto other = Maker::template make<Owner>();
      other.spawn({1, shared});
      other = std::move(container);
      expect(other.size());
      other.clear();
      expect(0);
      other.spawn({1, shared});
    }
    expect(0);
  }
  return strays;
}

struct Kind {
  const char* name;
  Traits traits;
  bool is_recommended;
  AnyNumbered* (*create)();
  std::vector<Odd> (*odd_ones_left)();
  std::vector<long> (*stray_holders)();
};

inline void PrintTo(const Kind& kind, std::ostream* out) { *out << kind.name; }

template <class... Maker>
std::vector<Kind> kinds() {
  return {{Maker::name, NumberedIn<Maker>::traits, Maker::is_recommended,
           []() -> AnyNumbered* { return new NumberedIn<Maker>; }, odd_ones_left<Maker>,
           stray_holders<Maker>}...};
}

inline std::vector<Kind> every_kind() { return kinds<SIMD_MAKERS, PLAIN_MAKERS>(); }

inline std::vector<Kind> recommended_kinds() {
  std::vector<Kind> chosen = every_kind();
  std::erase_if(chosen, [](const Kind& kind) { return !kind.is_recommended; });
  return chosen;
}

}  // namespace particlebench::test
