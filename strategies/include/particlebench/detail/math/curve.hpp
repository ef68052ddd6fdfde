// A curve with a few keys, which may be a constant of the program.
#pragma once

#include <concepts>
#include <cstddef>
#include <initializer_list>
#include <span>
#include <stdexcept>

#include "particlebench/detail/base/exceptions.hpp"
#include "particlebench/detail/math/basic.hpp"

namespace particlebench {

// Straight lines through up to eight keys, and level before the first and after the last. Keys that
// share a time make a step, which has the later value at that time:
//   Curve size{{0.0F, 0.5F}, {0.2F, 1.0F}, {1.0F, 0.0F}};   // {time, value}, in order of time
//   Curve fade{1.0F, 0.8F, 0.0F};                           // values, evenly spread over 0 to 1
class Curve {
 public:
  struct Key {
    constexpr Key(float key_time, float key_value) : time(key_time), value(key_value) {}
    float time;
    float value;
  };

  static constexpr std::size_t max_keys = 8;

  // Level at 0.
  constexpr Curve() : count_(1) {}

  constexpr explicit Curve(std::span<const Key> keys) {
    check_count(keys.size());
    for (const Key& key : keys) add(key);
  }

  constexpr Curve(std::initializer_list<Key> keys) : Curve(std::span(keys.begin(), keys.size())) {}

  constexpr Curve(std::initializer_list<float> values) {
    check_count(values.size());
    const auto steps = static_cast<float>(values.size() > 1 ? values.size() - 1 : 1);
    for (const float value : values) add({static_cast<float>(count_) / steps, value});
  }

  template <detail::Numeric T>
  PARTICLEBENCH_INLINE constexpr auto operator()(T time) const {
    if constexpr (detail::FloatPack<T>) {
      return follow_lines(time, lines_, count_);
    } else if constexpr (!std::same_as<T, float>) {
      return (*this)(particlebench::to_float(time));
    } else {
      const float t = particlebench::clamp(time, lines_.time[0], lines_.time[max_keys - 1]);
      // Counted, since a search would be an unpredictable branch.
      std::size_t passed = 0;
      PARTICLEBENCH_UNROLL
      for (std::size_t i = 1; i < max_keys; ++i) {
        if (i >= count_) break;
        passed += time >= lines_.time[i] ? 1 : 0;
      }
      return (t - lines_.time[passed]) * lines_.slope[passed] + lines_.value[passed];
    }
  }

 private:
  // The last line is level, and fills the rest.
  struct Lines {
    float time[max_keys]{};
    float value[max_keys]{};
    float slope[max_keys]{};
  };

  static constexpr void check_count(std::size_t keys) {
    if (keys == 0 || keys > max_keys) refuse("a Curve takes from 1 to 8 keys");
  }

  constexpr void add(Key key) {
    if (count_ > 0) {
      const std::size_t before = count_ - 1;
      if (!(key.time >= lines_.time[before])) refuse("a Curve's keys must be in order of time");
      if (key.time > lines_.time[before])
        lines_.slope[before] =
            (key.value - lines_.value[before]) / (key.time - lines_.time[before]);
    }
    for (std::size_t i = count_++; i < max_keys; ++i) {
      lines_.time[i] = key.time;
      lines_.value[i] = key.value;
    }
  }

  static void refuse(const char* why) { detail::throw_or_abort(std::invalid_argument(why)); }

  Lines lines_;
  std::size_t count_ = 0;
};

}  // namespace particlebench
