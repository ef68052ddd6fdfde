// Structs as engines declare them, and exact arithmetic, in packs against a plain loop. It needs
// only the standard library, so that it also runs on 32-bit Arm and WebAssembly.
#include <array>
#include <cstdint>
#include <cstdio>
#include <particlebench/in_place.hpp>
#include <particlebench/math.hpp>
#include <type_traits>
#include <vector>

namespace pb = particlebench;

using Dword = std::conditional_t<sizeof(long) == 4, unsigned long, char32_t>;

struct Key {
  bool operator==(const Key&) const = default;
  float time, size;
};

class Sprayer {
 public:
  static int play();

 private:
  struct Mote {
    bool operator==(const Mote&) const = default;
    float size, shade, share, root;
    float shades[3];
    std::array<Key, 2> keys;
    int step;
    Dword colour;
  };
};

PARTICLEBENCH_FIELDS(Key, time, size);
PARTICLEBENCH_FIELDS(Sprayer::Mote, size, shade, share, root, shades, keys, step, colour);

int Sprayer::play() {
  static constexpr Dword palette[]{0xff000000, 0x80};
  static constexpr Mote fresh{4, 3, 2, 1, {5, 6, 7}, {{{8, 9}, {1, 2}}}, 1, 7};
  const auto kernel = [](auto& p) {
    p.shade = pb::lookup(p.shades, p.step) + pb::lookup(p.keys, p.step - 1).size +
              pb::lookup(p.shades, 9);
    p.share = p.size / p.size + 3 / p.size;
    p = pb::select(p.step == 3, fresh, p);
    p.keys = {{{p.keys[1].time, p.size}, {2, p.shade}}};
    p.root = pb::sqrt(p.size);
    p.colour = (p.colour >> 4 & Dword{0xfffffff}) | pb::lookup(palette, p.step);
    return (p.step < 4) | (p.colour == Dword{0});
  };
  std::vector<Mote> motes;
  for (int i = 1; i <= 100; ++i) {
    const auto x = static_cast<float>(i);
    motes.push_back({x,
                     0,
                     0,
                     0,
                     {x, 2 * x, 4 * x},
                     {{{0, 8 * x}, {1, -x}}},
                     i % 6 - 1,
                     static_cast<Dword>(0x9e3779b9U * static_cast<unsigned>(i))});
  }
  std::vector<Mote> expected;
  for (Mote mote : motes) {
    if (kernel(mote)) expected.push_back(mote);
  }
  motes.resize(pb::update_in_place(pb::keep_order, motes, pb::simd(kernel)));
  std::printf("%s: %s\n", pb::simd_target_name(), motes == expected ? "right" : "WRONG");
  return motes == expected ? 0 : 1;
}

int main() { return Sprayer::play(); }
