// The emitters of a SoaEmitters: found by handle, and listed densely for a frame.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <optional>
#include <stdexcept>
#include <utility>

#include "particlebench/detail/base/traits.hpp"
#include "particlebench/detail/soa/blocks.hpp"

namespace particlebench {

// Where an emitter's vertices lie in the latest buffer.
struct VertexRange {
  std::size_t first = 0;
  std::size_t count = 0;
  bool operator==(const VertexRange&) const = default;
};

namespace detail {

template <class Emitter>
class EmitterTable {
 public:
  struct Record {
    Chain chain;
    std::uint32_t first_vertex = 0;
    std::uint32_t vertices = 0;
    std::uint32_t generation = 0;  // odd while it exists
    std::uint32_t place = 0;       // in order_
    bool paused = false;
    bool hidden = false;
    bool has_dead = false;
    std::optional<Emitter> emitter;
  };

  EmitterTable() = default;
  explicit EmitterTable(std::pmr::memory_resource* memory) : records_(memory), order_(memory) {}

  void reserve(std::size_t emitters) {
    make_room(records_, emitters);
    make_room(order_, emitters);
  }

  Instance create(Emitter&& emitter) {
    if (live_ == order_.size()) {
      if (live_ == Instance{}.slot) throw_or_abort(std::length_error("too many emitters"));
      reserve(live_ + 1);
      order_.push_back(static_cast<std::uint32_t>(live_));
      records_.emplace_back();
    }
    Record& record = records_[order_[live_]];
    record.emitter.emplace(std::move(emitter));
    record.first_vertex = record.vertices = 0;
    record.paused = record.hidden = false;
    record.place = static_cast<std::uint32_t>(live_++);
    return {order_[record.place], ++record.generation};
  }

  // The last takes its place in the order.
  void kill(Record& record) {
    const std::uint32_t last = order_[--live_];
    std::swap(order_[record.place], order_[live_]);
    records_[last].place = record.place;
    ++record.generation;
    record.has_dead = false;
    record.emitter.reset();
  }

  // Null for a stale handle.
  const Record* find(Instance instance) const {
    const bool exists = instance.slot < records_.size() && instance.generation % 2 == 1 &&
                        records_[instance.slot].generation == instance.generation;
    return exists ? &records_[instance.slot] : nullptr;
  }
  Record* find(Instance instance) {
    return const_cast<Record*>(std::as_const(*this).find(instance));
  }

  std::size_t size() const { return live_; }
  Record& operator[](std::size_t place) { return records_[order_[place]]; }
  const Record& operator[](std::size_t place) const { return records_[order_[place]]; }
  Record& in_slot(std::uint32_t slot) { return records_[slot]; }
  Instance instance_at(std::size_t place) const {
    return {order_[place], (*this)[place].generation};
  }

 private:
  Vector<Record> records_;       // by slot
  Vector<std::uint32_t> order_;  // the slots that are in use, and then the others
  Count live_;
};

}  // namespace detail
}  // namespace particlebench
