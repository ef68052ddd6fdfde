// Built at -O3, with -fno-math-errno and -fno-trapping-math: without those, GCC vectorises neither
// the root nor the choices. None of them changes a result.
#include "particlebench/bench/by_hand.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <new>

#define EACH_INDEX(count)              \
  PARTICLEBENCH_INDEPENDENT_ITERATIONS \
  for (std::size_t i = 0; i < (count); ++i)

namespace particlebench::bench::sprite {
namespace {

// In the order of Sprite. The last two are integers, and are kept as bits.
// clang-format off
enum Field : std::uint8_t {
  x, y, z, vx, vy, vz, age, inverse_life, angle, spin, start_size, scale, radial, drag, tint, colour,
  field_count
};
// clang-format on

using Words = std::array<float, field_count>;
using Array = float* PARTICLEBENCH_RESTRICT;
using Input = const float* PARTICLEBENCH_RESTRICT;

constexpr std::align_val_t line{64};
// The loops run on to a whole number of these, so that they have no scalar end.
constexpr std::size_t width = 8;
// So many at a time, so that each loop finds its input in the first cache.
constexpr std::size_t batch = 256;

constexpr std::size_t padded(std::size_t count) { return (count + width - 1) & ~(width - 1); }

PARTICLEBENCH_INLINE void move_all(std::size_t count, Array px, Array py, Array pz, Array dx,
                                   Array dy, Array dz, Input radials, Input drags, Vec3 origin,
                                   float dt) {
  EACH_INDEX(count) {
    const Vec3 out{px[i] - origin.x, py[i] - origin.y, pz[i] - origin.z};
    const float push =
        radials[i] * dt / std::sqrt(out.x * out.x + out.y * out.y + out.z * out.z + 1e-6F);
    const float kept = std::max(1.0F - drags[i] * dt, 0.0F);
    dx[i] = (dx[i] + out.x * push) * kept;
    dy[i] = (dy[i] + out.y * push - gravity * dt) * kept;
    dz[i] = (dz[i] + out.z * push) * kept;
    px[i] += dx[i] * dt;
    py[i] += dy[i] * dt;
    pz[i] += dz[i] * dt;
  }
}

PARTICLEBENCH_INLINE void age_all(std::size_t count, Array ages, Input inverses, Array angles,
                                  Input spins, Array times, float dt) {
  EACH_INDEX(count) {
    ages[i] += dt;
    angles[i] += spins[i] * dt;
    times[i] = ages[i] * inverses[i];
  }
}

// Only the dead reach the last key, and they are never seen again.
template <std::size_t Keys>
PARTICLEBENCH_INLINE void follow_keys(std::size_t count, Input times, const Lines lines, auto use) {
  EACH_INDEX(count) {
    const float t = std::min(times[i], 1.0F);
    float time = 0;
    float value = lines.value[0];
    float slope = lines.slope[0];
    for (std::size_t key = 1; key + 1 < Keys; ++key) {
      const bool passed = t >= lines.time[key];
      time = passed ? lines.time[key] : time;
      value = passed ? lines.value[key] : value;
      slope = passed ? lines.slope[key] : slope;
    }
    use(i, (t - time) * slope + value);
  }
}

PARTICLEBENCH_INLINE void follow(std::size_t count, Input times, const Lines& lines, auto use) {
  if (lines.count == 3) return follow_keys<3>(count, times, lines, use);
  if (lines.count == 4) return follow_keys<4>(count, times, lines, use);
  follow_keys<Lines::most>(count, times, lines, use);
}

PARTICLEBENCH_INLINE void grow_all(std::size_t count, Input times, const Lines& lines, Input starts,
                                   Array scales) {
  follow(count, times, lines, [=](std::size_t i, float share) { scales[i] = starts[i] * share; });
}

template <int Shift>
PARTICLEBENCH_INLINE void tint_all(std::size_t count, Input times, const Lines& lines, Input tints,
                                   Array colours) {
  follow(count, times, lines, [=](std::size_t i, float share) {
    const auto full =
        static_cast<std::int32_t>(std::bit_cast<std::uint32_t>(tints[i]) >> Shift & 255);
    const auto own = static_cast<std::int32_t>(share * static_cast<float>(full));
    const std::uint32_t others = Shift == 0 ? 0 : std::bit_cast<std::uint32_t>(colours[i]);
    colours[i] = std::bit_cast<float>(others | static_cast<std::uint32_t>(own) << Shift);
  });
}

PARTICLEBENCH_INLINE void turn_all(std::size_t count, Input angles, Input ages, Input inverses,
                                   Array cosines, Array sines, Array frames) {
  EACH_INDEX(count) {
    cosines[i] = particlebench::cos(angles[i]);
    sines[i] = particlebench::sin(angles[i]);
    frames[i] = std::bit_cast<float>(
        static_cast<std::int32_t>(std::min(ages[i] * inverses[i], 1.0F) * atlas_frames));
  }
}

PARTICLEBENCH_INLINE void interleave(std::size_t count, Array out, Input a, Input b, Input c,
                                     Input d, Input e, Input f, Input g, Input h) {
  EACH_INDEX(count) {
    float* const vertex = out + 8 * i;
    vertex[0] = a[i];
    vertex[1] = b[i];
    vertex[2] = c[i];
    vertex[3] = d[i];
    vertex[4] = e[i];
    vertex[5] = f[i];
    vertex[6] = g[i];
    vertex[7] = h[i];
  }
}

}  // namespace

void ByHand::Release::operator()(float* fields) const { ::operator delete(fields, line); }

// An odd number of cache lines apart, so that the arrays do not share cache sets.
void ByHand::grow() {
  const std::size_t larger = 2 * capacity_ + 16;
  std::unique_ptr<float, Release> fields(
      static_cast<float*>(::operator new(larger * sizeof(Sprite), line)));
  for (std::size_t field = 0; field < field_count; ++field) {
    float* const to = fields.get() + field * larger;
    std::fill(std::copy_n(fields_.get() + field * capacity_, size_, to), to + larger, 0.0F);
  }
  fields_ = std::move(fields);
  capacity_ = larger;
}

void ByHand::spawn(const Sprite& sprite) {
  if (size_ == capacity_) grow();
  const auto words = std::bit_cast<Words>(sprite);
  for (std::size_t field = 0; field < field_count; ++field)
    fields_.get()[field * capacity_ + size_] = words[field];
  ++size_;
}

void ByHand::read_ahead() const {
  for (std::size_t field = 0; field < field_count; ++field)
    detail::read_start(fields_.get() + field * capacity_,
                       std::min<std::size_t>(size_, 64) * sizeof(float));
}

Sprite ByHand::sprite_at(std::size_t index) const {
  Words words;
  for (std::size_t field = 0; field < field_count; ++field)
    words[field] = fields_.get()[field * capacity_ + index];
  return std::bit_cast<Sprite>(words);
}

// From the last batch back, so that the last particle has been updated when it fills a hole.
PARTICLEBENCH_INLINE void ByHand::step_with(Vec3 origin, const Curves<Lines>& curves, float dt) {
  alignas(64) float times[batch];
  for (std::size_t end = size_; end != 0;) {
    const std::size_t first = (end - 1) / batch * batch;
    const std::size_t count = padded(end - first);
    const auto of = [&](std::size_t field) { return fields_.get() + field * capacity_ + first; };
    age_all(count, of(age), of(inverse_life), of(angle), of(spin), times, dt);
    move_all(count, of(x), of(y), of(z), of(vx), of(vy), of(vz), of(radial), of(drag), origin, dt);
    grow_all(count, times, curves.growth, of(start_size), of(scale));
    tint_all<0>(count, times, curves.red, of(tint), of(colour));
    tint_all<8>(count, times, curves.green, of(tint), of(colour));
    tint_all<16>(count, times, curves.blue, of(tint), of(colour));
    tint_all<24>(count, times, curves.alpha, of(tint), of(colour));

    // Most groups have no death, which one vector comparison shows.
    std::fill(times + (end - first), times + count, 0.0F);
    for (std::size_t group = count; group != 0;) {
      group -= width;
      int dead = 0;
      PARTICLEBENCH_KEEP_LOOP
      for (std::size_t i = 0; i < width; ++i) dead += times[group + i] < 1.0F ? 0 : 1;
      for (std::size_t i = group + width - 1; dead != 0; --i) {
        if (times[i] < 1.0F) continue;
        --dead;
        --size_;
        for (std::size_t field = 0; field < field_count; ++field)
          of(field)[i] = of(field)[size_ - first];
      }
    }
    end = first;
  }
}

void ByHand::step(Vec3 origin, const Curves<Lines>& curves, float dt) {
  step_with(origin, curves, dt);
}

void ByHand::update(float dt) { step_with({}, fire<Lines>, dt); }

std::size_t ByHand::draw(std::span<Corner> vertices) const {
  alignas(64) float cosines[batch], sines[batch], frames[batch];
  const std::size_t drawn = std::min(size_, vertices.size());
  for (std::size_t first = 0; first < drawn; first += batch) {
    const std::size_t count = std::min(batch, drawn - first);
    const auto of = [&](std::size_t field) { return fields_.get() + field * capacity_ + first; };
    turn_all(padded(count), of(angle), of(age), of(inverse_life), cosines, sines, frames);
    interleave(count, reinterpret_cast<float*>(vertices.data() + first), of(x), of(y), of(z),
               of(scale), cosines, sines, of(colour), frames);
  }
  return drawn;
}

}  // namespace particlebench::bench::sprite
