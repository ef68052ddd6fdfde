// What a pack cannot mean, and what to write in its place.
#pragma once

namespace particlebench::detail {

enum class Refusal : char { branch, short_circuit, address, index, conversion, cast, particle };

template <Refusal R>
void explain() {
  static_assert(R != Refusal::branch,
                "a pb::simd kernel cannot use `if`, `while` or `?:` on a field. Write "
                "pb::select(condition, yes, no), or pb::for_each_if for ordinary code");
  static_assert(R != Refusal::short_circuit,
                "a pb::simd kernel cannot use && or || with a field. Write (a) & (b), or (a) | "
                "(b). Both sides then run, so guard a pointer with an `if` around them");
  static_assert(R != Refusal::address,
                "a pb::simd kernel cannot take a field's address, or use an array as a pointer. "
                "Write an assignment, or [] with a plain index, and pass an array by reference");
  static_assert(R != Refusal::index,
                "a pb::simd kernel cannot index by a field. Write pb::lookup(array, index)");
  static_assert(R != Refusal::conversion,
                "a pb::simd kernel cannot convert this number to the field's type, as in `flag ? "
                "p.tick : 0.5F`. Write pb::select(flag, yes, no), or give it the field's type");
  static_assert(R != Refusal::cast,
                "a pb::simd kernel cannot cast a field to a plain number. Write pb::to_int, "
                "pb::to_uint or pb::to_float, or pb::for_each_if for ordinary code");
  static_assert(R != Refusal::particle,
                "a pb::simd kernel sees only a particle's listed fields, and this one has others. "
                "Name each field that you mean, or list them all");
}

// explain<refusal<R, T>>() is an error only once the template with that T is used, and the compiler
// gives it once however many do.
template <Refusal R, class Dependent>
inline constexpr Refusal refusal = R;

}  // namespace particlebench::detail
