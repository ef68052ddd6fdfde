// SoaSimd's layout and bookkeeping with a plain C++ pass, one particle at a time.
// Keeps: neither order nor addresses.
#pragma once

#include <cstddef>

#include "particlebench/detail/scalar_pass.hpp"
#include "particlebench/detail/unordered_soa.hpp"

namespace particlebench {
namespace detail {

struct OneByOne {
  using Pass = ScalarPass;
  static constexpr bool needs_field_lists = false;
  static constexpr bool has_owners = false;
  template <class P, class Kernel>
  static constexpr bool takes_packs = false;
  static constexpr std::size_t spare_holes = 0;
};

}  // namespace detail

template <class P>
using SoaScalar = detail::UnorderedSoa<P, detail::OneByOne>;

}  // namespace particlebench
