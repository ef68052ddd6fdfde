// A BasicParticle's payload, as a generic kernel sees it in a structure of arrays. The payload lies
// in rows, so that a birth is one copy. It is turned into lanes only if the kernel looks at it.
#pragma once

#include <cstddef>
#include <cstring>
#include <type_traits>

#include "particlebench/detail/compiler.hpp"
#include "particlebench/fields.hpp"

namespace particlebench::detail {

template <class P>
concept HasPayload = requires { requires ParticlebenchFields<P>::payload_words > 0; };

// Width::Of<T> holds a T for each of Width::lanes particles.
template <class P, class Width>
class PayloadView {
 public:
  using value_type = typename Width::template Of<typename P::Scalar>;

  PayloadView() {}  // NOLINT(modernize-use-equals-default): the words stay unset until needed
  PayloadView(const PayloadView& other) {
    std::memcpy(static_cast<void*>(words_), static_cast<const void*>(other.data()), sizeof words_);
  }

  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): a value over itself is harmless
  PayloadView& operator=(const PayloadView& other) {
    for (std::size_t i = 0; i < size(); ++i) (*this)[i] = other[i];
    return *this;
  }

  static constexpr std::size_t size() { return P::payload_words; }
  static constexpr bool empty() { return false; }

  PARTICLEBENCH_INLINE value_type* data() { return fetched(); }
  PARTICLEBENCH_INLINE const value_type* data() const { return fetched(); }
  PARTICLEBENCH_INLINE value_type* begin() { return data(); }
  const value_type* begin() const { return data(); }
  PARTICLEBENCH_INLINE value_type* end() { return data() + size(); }
  const value_type* end() const { return data() + size(); }
  value_type& operator[](std::size_t i) { return data()[i]; }
  const value_type& operator[](std::size_t i) const { return data()[i]; }
  value_type& front() { return *data(); }
  value_type& back() { return data()[size() - 1]; }

  // Every word gets the same, so it does not matter which lane a word is in. The sum waits for
  // write_back: a store before then would make the optimiser store the unchanged fields too.
  PARTICLEBENCH_INLINE void add_to_each(float number) {
    if (sizeof(P::payload) == row_bytes<P> && in_rows_ && !owes_ && Width::all_lanes_active()) {
      owed_ = number;
      owes_ = true;
    } else {
      for (value_type& word : *this) word += number;
    }
  }

  PARTICLEBENCH_INLINE void attach(std::byte* first_row) {
    rows_ = first_row + offset_in_row;
    in_rows_ = true;
  }

  PARTICLEBENCH_INLINE void write_back() const {
    if (!in_rows_) each_word([](void* lane, void* row) { std::memcpy(row, lane, word_bytes); });
    pay();
  }

 private:
  PARTICLEBENCH_ALLOW_OFFSETOF
  static constexpr std::size_t offset_in_row = [] {
    std::size_t offset = offsetof(P, payload);
    for (const std::size_t listed : listed_offsets<P>.at) {
      if (listed < offsetof(P, payload)) offset -= word_bytes;
    }
    return offset;
  }();
  PARTICLEBENCH_RESTORE_WARNINGS

  PARTICLEBENCH_INLINE void each_word(auto copy) const {
    for (std::size_t word = 0; word < size(); ++word) {
      for (std::size_t lane = 0; lane < Width::lanes; ++lane) {
        copy(reinterpret_cast<std::byte*>(&words_[word]) + lane * word_bytes,
             rows_ + lane * row_bytes<P> + word * word_bytes);
      }
    }
  }

  PARTICLEBENCH_INLINE void pay() const {
    if (!owes_) return;
    std::byte* const rows = rows_;
    const float number = owed_;
    Width::template add_to_all<value_type, size()>(rows, number);
    owes_ = false;
  }

  PARTICLEBENCH_INLINE value_type* fetched() const {
    pay();
    if (in_rows_) each_word([](void* lane, void* row) { std::memcpy(lane, row, word_bytes); });
    in_rows_ = false;
    return words_;
  }

  mutable value_type words_[P::payload_words];
  std::byte* rows_ = nullptr;
  float owed_ = 0;
  mutable bool owes_ = false;
  mutable bool in_rows_ = false;
};

struct Unset {};

// What a generic kernel is given. The compiler names it when a kernel uses an unlisted field.
template <class P, class Width>
struct OnlyListedFieldsOf : ParticlebenchFields<P>::template Members<Width> {
  // With no default constructor, since it could not give the particle's default values.
  PARTICLEBENCH_INLINE explicit OnlyListedFieldsOf(Unset /*tag*/) {}

  // Structured bindings would follow the list's order, not the struct's. This rules them out.
  PARTICLEBENCH_NO_UNIQUE_ADDRESS struct {
  } use_field_names;
};

template <HasPayload P, class Width>
struct OnlyListedFieldsOf<P, Width> : ParticlebenchFields<P>::template Members<Width> {
  PARTICLEBENCH_INLINE explicit OnlyListedFieldsOf(Unset /*tag*/) {}
  PayloadView<P, Width> payload;
};

// A function, or an object with one plain call operator.
template <class F>
concept NamesItsTypes = !std::is_class_v<F> || requires { &F::operator(); };

}  // namespace particlebench::detail
