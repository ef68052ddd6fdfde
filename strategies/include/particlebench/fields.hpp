// Names the fields of a struct that pb::simd kernels may use. At global scope, beside the struct:
//
//   PARTICLEBENCH_FIELDS(Vec3, x, y, z);
//   PARTICLEBENCH_FIELDS(Spark, pos, vel, age, life, colour);
//
// A listed field is a float, a bool, an integer or enum of up to 32 bits, a listed struct, or an
// array of those. The other fields are stored and returned whole, and only a plain kernel sees
// them. Every file that uses a container must see the same list.
//
// A struct's own operators are fast only where the compiler vectorises loops: from -O2 in GCC 12
// and Clang. At GCC's -O1 or -Os, write them out for each component.
#pragma once
#include "particlebench/detail/base/hide_macros.hpp"

#include <cstddef>

#include "particlebench/detail/base/compiler.hpp"
#include "particlebench/detail/base/policy.hpp"
#include "particlebench/detail/fields/each_name.hpp"
#include "particlebench/detail/fields/plain_vector.hpp"
#include "particlebench/detail/fields/words.hpp"

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types, names and operators

// The part of a field list that depends on the names. `Members` is the struct with wider fields.
#define PARTICLEBENCH_FIELD_LIST_(Type, ...)                                \
  template <class PbWidth>                                                  \
  struct Members {                                                          \
    PARTICLEBENCH_EACH_(PARTICLEBENCH_MEMBER_, Type, __VA_ARGS__)           \
  };                                                                        \
  using List = ::particlebench::detail::FieldList<Type PARTICLEBENCH_EACH_( \
      PARTICLEBENCH_FIELD_AT_, Type, __VA_ARGS__)>;                         \
  template <class PbPack>                                                   \
  static constexpr std::size_t offset_in(std::size_t pb_field) {            \
    const std::size_t pb_offsets[]{                                         \
        PARTICLEBENCH_EACH_(PARTICLEBENCH_OFFSET_, PbPack, __VA_ARGS__)};   \
    return pb_offsets[pb_field];                                            \
  }                                                                         \
  static constexpr const char* names = #__VA_ARGS__;

#define PARTICLEBENCH_MEMBER_(Type, name) typename PbWidth::template Of<decltype(Type::name)> name;
#define PARTICLEBENCH_OFFSET_(Type, name) PARTICLEBENCH_OFFSETOF(Type, name),
#define PARTICLEBENCH_FIELD_AT_(Type, name) \
  , ::particlebench::detail::FieldAt<decltype(Type::name), PARTICLEBENCH_OFFSETOF(Type, name)>

#define PARTICLEBENCH_CHECK_FIELD_(Type, name) \
  static_assert(::particlebench::detail::ListedField<#name, decltype(Type::name)>::checked);

// Written where the game's operators are visible, so that a pack calls just what a particle would.
#define PARTICLEBENCH_CALL_OPERATOR_(Type, op, name)                                      \
  template <class PbA, class PbB>                                                         \
  PARTICLEBENCH_INLINE static auto name(const PbA& a, const PbB& b) -> decltype(a op b) { \
    return a op b;                                                                        \
  }                                                                                       \
  template <class PbA, class PbB>                                                         \
  PARTICLEBENCH_INLINE static auto name##_in_place(PbA& a, const PbB& b)                  \
      ->decltype(void(a op## = b)) {                                                      \
    a op## = b;                                                                           \
  }

// Both operands need a conversion, so any operator that the game has is a better match.
#define PARTICLEBENCH_LAST_RESORT_(Type, op, Right)                                   \
  template <::particlebench::detail::PlainVector PbV = Type>                          \
  PARTICLEBENCH_INLINE PbV operator op(::particlebench::detail::Components<Type> a,   \
                                       ::particlebench::detail::Right<Type> b) {      \
    return a.template with<PbV>(b, [](float x, float y) { return x op y; });          \
  }                                                                                   \
  template <::particlebench::detail::PlainVector PbV = Type>                          \
  PARTICLEBENCH_INLINE PbV& operator op##=(::particlebench::detail::Assignee<Type> a, \
                                           ::particlebench::detail::Right<Type> b) {  \
    return a.template update<PbV>(b, [](float x, float y) { return x op y; });        \
  }

#define PARTICLEBENCH_FIELDS(Type, ...) PARTICLEBENCH_SPELL_(Type, __VA_ARGS__)

#define PARTICLEBENCH_SPELL_(Type, ...)                                 \
  extern template struct particlebench::detail::TypeSpelt<#Type, Type>; \
  PARTICLEBENCH_FIELDS_OF_(::particlebench::detail::TypeOf<#Type>, __VA_ARGS__)

#define PARTICLEBENCH_FIELDS_OF_(Type, ...)                                         \
  PARTICLEBENCH_LAST_RESORT_(Type, +, Components)                                   \
  PARTICLEBENCH_LAST_RESORT_(Type, -, Components)                                   \
  PARTICLEBENCH_LAST_RESORT_(Type, *, Factor)                                       \
  PARTICLEBENCH_LAST_RESORT_(Type, /, Factor)                                       \
  template <::particlebench::detail::PlainVector PbV = Type>                        \
  PARTICLEBENCH_INLINE PbV operator*(::particlebench::detail::Factor<Type> a,       \
                                     ::particlebench::detail::Components<Type> b) { \
    return a.template with<PbV>(b, [](float x, float y) { return x * y; });         \
  }                                                                                 \
  template <::particlebench::detail::PlainVector PbV = Type>                        \
  PARTICLEBENCH_INLINE PbV operator-(::particlebench::detail::Components<Type> a) { \
    return a.template with<PbV>(a, [](float x, float) { return -x; });              \
  }                                                                                 \
  PARTICLEBENCH_ALLOW_OFFSETOF                                                      \
  template <>                                                                       \
  struct ParticlebenchFields<Type> {                                                \
    PARTICLEBENCH_FIELD_LIST_(Type, __VA_ARGS__)                                    \
    PARTICLEBENCH_VECTOR_OPERATORS_(PARTICLEBENCH_CALL_OPERATOR_, Type)             \
    template <class PbA>                                                            \
    PARTICLEBENCH_INLINE static auto negate(const PbA& a) -> decltype(-a) {         \
      return -a;                                                                    \
    }                                                                               \
  };                                                                                \
  PARTICLEBENCH_RESTORE_WARNINGS                                                    \
  PARTICLEBENCH_EACH_(PARTICLEBENCH_CHECK_FIELD_, Type, __VA_ARGS__)                \
  static_assert(!ParticlebenchFields<Type>::List::overlaps(),                       \
                "two listed fields share their bytes: list only one member of a union")

// NOLINTEND(bugprone-macro-parentheses)
#include "particlebench/detail/base/restore_macros.hpp"
