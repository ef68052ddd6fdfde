// The emitters of a SoaEmitters: found by handle, and listed densely for a frame.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <optional>
#include <stdexcept>
#include <utility>

#include "particlebench/detail/base/traits.hpp"
#include "particlebench/detail/soa/emitter_runs.hpp"

namespace particlebench {

// Where an emitter's vertices lie in the latest buffer.
struct VertexRange {
  std::size_t first = 0;
  std::size_t count = 0;
  bool operator==(const VertexRange&) const = default;
};

namespace detail {

// Emitters that follow each other in a table.
struct Places {
  std::size_t first;
  std::size_t last;
};

template <class Emitter>
class EmitterTable {
 public:
  struct Record {
    EmitterRun run;
    std::uint32_t dying = 0;       // the slots of its run that this update has found dead
    std::uint32_t unreported = 0;  // those of them that on_death has yet to hear of
    std::uint32_t removed = 0;     // by this update, and still in the pool's count
    std::uint32_t first_vertex = 0;
    std::uint32_t vertices = 0;
    std::uint32_t generation = 0;  // odd while it exists
    std::uint32_t place = 0;       // in order_
    bool paused = false;
    bool hidden = false;
    std::optional<Emitter>* stored = nullptr;

    PARTICLEBENCH_INLINE std::size_t particles() const { return run.slots - dying + unreported; }
    PARTICLEBENCH_INLINE Emitter& emitter() const { return **stored; }
  };

  EmitterTable() = default;
  explicit EmitterTable(std::pmr::memory_resource* memory)
      : records_(memory), order_(memory), storage_(memory) {}

  EmitterTable(const EmitterTable& other, std::pmr::memory_resource* memory)
      : EmitterTable(memory) {
    reserve(other.records_.size());
    order_ = other.order_;
    for (std::size_t slot = 0; slot < records_.size(); ++slot) {
      const Record& original = other.records_[slot];
      std::optional<Emitter>* const stored = std::exchange(records_[slot], original).stored;
      records_[slot].stored = stored;
      if (*original.stored) stored->emplace(original.emitter());
    }
    live_ = other.live_;
  }
  EmitterTable(EmitterTable&&) noexcept = default;
  EmitterTable& operator=(EmitterTable&&) noexcept = default;

  void reserve(std::size_t emitters) {
    if (emitters <= records_.size()) return;
    if (emitters >= Instance{}.slot) throw_or_abort(std::length_error("too many emitters"));
    const std::size_t more = std::max(emitters - records_.size(), records_.size() / 2);
    records_.reserve(records_.size() + more);
    order_.reserve(records_.size() + more);
    for (std::optional<Emitter>& stored : storage_.emplace_back(more, storage_.get_allocator())) {
      order_.push_back(static_cast<std::uint32_t>(records_.size()));
      records_.push_back({.run = {order_.back()}, .stored = &stored});
    }
  }

  Instance create(Emitter&& emitter) {
    reserve(live_ + 1);
    Record& record = records_[order_[live_]];
    record.stored->emplace(std::move(emitter));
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
    record.dying = record.unreported = 0;
    record.stored->reset();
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
  EmitterRun& run_of(std::uint32_t slot) { return records_[slot].run; }
  Record& operator[](std::size_t place) { return records_[order_[place]]; }
  const Record& operator[](std::size_t place) const { return records_[order_[place]]; }
  Instance instance_at(std::size_t place) const {
    return {order_[place], (*this)[place].generation};
  }

 private:
  Vector<Record> records_;       // by slot
  Vector<std::uint32_t> order_;  // the slots that are in use, and then the others
  Vector<Vector<std::optional<Emitter>>> storage_;  // which never move, so that a reference lasts
  Count live_;
};

}  // namespace detail
}  // namespace particlebench
