// Plays a generated case in each kind of SIMD container, and in a plain loop. It needs no
// GoogleTest, so that it can run under Microsoft's ABI.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstdio>
#include <span>
#include <type_traits>

#include "particlebench/containers/soa_simd.hpp"
#include "particlebench/in_place.hpp"
#include "particlebench/math.hpp"
#include "random.hpp"

namespace pb = particlebench;

// Types of 32 bits that are not the standard two.
using Long = std::conditional_t<sizeof(long) == 4, long, wchar_t>;
using UnsignedLong = std::conditional_t<sizeof(long) == 4, unsigned long, char32_t>;

enum class Flag : std::int8_t {};
enum Step : std::int32_t {};

// Hashes each number that it is shown. With a seed, it also replaces it.
struct Change {
  template <class T>
  T operator()(T number) {
    if constexpr (std::is_floating_point_v<T>) {
      hash = pb::test::mix(hash + 1 + std::bit_cast<std::uint64_t>(static_cast<double>(number)));
    } else {
      hash = pb::test::mix(
          hash + 1 + static_cast<std::uint64_t>(number));  // NOLINT(bugprone-signed-char-misuse)
    }
    if (seed == 0) return number;
    const auto fresh = static_cast<std::int32_t>(pb::test::mix(++seed) % 100'001) - 50'000;
    return static_cast<T>(std::is_same_v<T, bool> ? fresh & 1 : fresh);
  }

  std::uint64_t seed = 0;
  std::uint64_t hash = 0;
};

template <class Case, class S>
std::uint64_t hash_of(S object) {
  Change change;
  Case::each_number(object, change);
  return change.hash;
}

// Sums, so that the order does not matter.
struct Sums {
  bool operator==(const Sums&) const = default;
  std::uint64_t live = 0;
  std::uint64_t drawn = 0;
};

// Returns how many ways went wrong.
template <class Case>
int try_case(const char* name) {
  using P = typename Case::Particle;
  using Vertex = typename Case::Vertex;
  constexpr std::size_t room = 300;
  static P plain[room];
  static P in_place[room];
  static Vertex vertices[room];
  const auto in_packs = pb::simd(Case{});
  std::size_t live = 0;
  pb::SoaSimd<P> soa;
  const auto sum_of = [](const auto* objects, std::size_t count) {
    std::uint64_t sum = 0;
    for (std::size_t i = 0; i < count; ++i) sum += hash_of<Case>(objects[i]);
    return sum;
  };

  Change randomise{.seed = 1};
  for (std::size_t births : {3, 130, 0, 21, 0, 70}) {
    for (; births != 0; --births, ++live) {
      Case::each_number(plain[live], randomise);
      soa.spawn(in_place[live] = plain[live]);
    }
    const std::size_t kept =
        pb::update_and_draw_in_place(std::span(in_place, live), in_packs, in_packs, vertices);
    const Sums of_array{sum_of(in_place, kept), sum_of(vertices, kept)};
    Sums of_soa{0, sum_of(vertices, soa.update_and_draw(in_packs, in_packs, vertices))};
    soa.for_each([&](const P& p) { of_soa.live += hash_of<Case>(p); });

    std::size_t survivors = 0;
    for (std::size_t i = 0; i < live; ++i) {
      if (!Case{}(plain[i])) continue;
      vertices[survivors] = Vertex{};
      Case{}(plain[i], vertices[survivors]);
      plain[survivors++] = plain[i];
    }
    live = survivors;
    const Sums right{sum_of(plain, live), sum_of(vertices, live)};
    if (of_soa == right && of_array == right) continue;
    for (const Sums* const got : std::array<const Sums*, 2>{&of_soa, &of_array}) {
      std::printf("%s %s: the particles are %s, and the vertices %s\n", name,
                  got == &of_soa ? "in SoaSimd" : "in place",
                  got->live == right.live ? "right" : "WRONG",
                  got->drawn == right.drawn ? "right" : "WRONG");
    }
    return 1;
  }
  return 0;
}
