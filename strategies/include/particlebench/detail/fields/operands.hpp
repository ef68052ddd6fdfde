// Tells numbers from packs of them, with no need to know the SIMD target.
#pragma once

#include <type_traits>

namespace particlebench::detail {

// A pack declares `Lone`: the type that a kernel would see in its place for one particle.
template <class T>
concept AnyPack = requires { typename T::Lone; };

template <class T>
concept NoPack = !AnyPack<T>;

template <class T>
struct LoneOf : std::type_identity<T> {};
template <AnyPack T>
struct LoneOf<T> : std::type_identity<typename T::Lone> {};

template <class T>
using Lone = typename LoneOf<T>::type;

// A number or an enum, or a pack of them.
template <class T>
concept Numeric = std::is_arithmetic_v<Lone<T>> || std::is_enum_v<Lone<T>>;

}  // namespace particlebench::detail
