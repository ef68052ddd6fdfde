// The particles of a SoaEmitters, and how a frame goes over them, alone or in jobs.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <type_traits>
#include <utility>

#include "particlebench/detail/soa/emitter_gates.hpp"

namespace particlebench::detail {

template <class P, class Emitter>
class EmitterFrames {
 protected:
  using Record = typename EmitterTable<Emitter>::Record;

  EmitterFrames() = default;
  explicit EmitterFrames(std::pmr::memory_resource* memory)
      : blocks_(memory), table_(memory), tasks_(memory) {}

  EmitterFrames(const EmitterFrames& other, std::pmr::memory_resource* memory)
      : blocks_(other.blocks_, memory), table_(memory), tasks_(memory), size_(other.size_) {
    table_ = other.table_;
    tasks_.reserve(table_.size() + 1);
  }

  template <class Pass, class Kernel, class Writer, class OnDeath>
  Writer frame(const auto& jobs, Kernel& kernel, Writer write, OnDeath& on_death) {
    Pass::template require_field_lists<P, BoundKernel<P, Kernel, Emitter>,
                                       BoundWriter<P, Writer, Emitter>>();
    const auto updating = guard_.begin_update();
    plan_tasks();
    auto report = reporter_for<P>(on_death, [this] { return std::size_t{size_}; }, guard_);
    const auto run = [&](auto& chosen, auto& chosen_write, auto shareable) {
      if (!run_in_jobs<Pass>(jobs, shareable, chosen, chosen_write, !Reports<OnDeath>))
        run_here<Pass, DrawSeesChanges<Kernel, Writer, P, Emitter>>(chosen, chosen_write,
                                                                    !Reports<OnDeath>);
      finish(report);
    };
    EmitterGates<P, Emitter>{table_, blocks_, size_}.update(kernel, write, run);
    report.finish();
    return write;
  }

  template <class Pass, class Writer>
  Writer draw_frame(const auto& jobs, Writer write) {
    const auto drawing = guard_.begin_update();
    plan_tasks();
    EmitterGates<P, Emitter>{table_, blocks_, size_}.draw(write, [&](auto& chosen, bool shareable) {
      if (shareable && jobs.count() > 1)
        return draw_in_jobs<Pass>(
            jobs, [this](std::size_t task) { return shown_in(task); }, chosen);
      for (std::size_t place = 0; place < table_.size(); ++place)
        draw_emitter<Pass>(table_[place], chosen);
    });
    return write;
  }

  UpdateGuard guard_;
  SoaBlocks<P> blocks_;
  EmitterTable<Emitter> table_;
  Vector<std::uint32_t> tasks_;  // the first emitter of each, and then the end
  Count size_;

 private:
  // Small enough to stay in a core's cache between its update and its draw.
  static constexpr std::size_t task_blocks = 64;

  // False if it is not allowed, or not worth it.
  template <class Pass, class Writer>
  bool run_in_jobs(const auto& jobs, auto shareable, auto& kernel, Writer& write, bool remove) {
    if constexpr (std::is_same_v<decltype(shareable), std::false_type>) {
      return false;
    } else {
      if (!shareable || jobs.count() == 1 || task_count() <= 1) return false;
      const auto update_task = [&](std::size_t task) {
        DrawNothing nothing;
        std::size_t shown = 0;
        for (std::size_t place = tasks_[task]; place < tasks_[task + 1]; ++place) {
          Record& record = table_[place];
          const std::size_t died = record.paused ? 0 : advance<Pass>(record, kernel, nothing);
          if (!record.hidden) shown += record.chain.particles - died;
        }
        return shown;
      };
      if constexpr (Draws<Writer>) {
        draw_in_jobs<Pass>(jobs, update_task, write, remove);
      } else {
        jobs.run(task_count(), [&](std::size_t task) {
          update_task(task);
          if (remove) remove_dead_in(task);
        });
      }
      return true;
    }
  }

  // Lists the blocks that the frame will visit, and divides the emitters into tasks.
  PARTICLEBENCH_FLATTEN PARTICLEBENCH_NOINLINE void plan_tasks() {
    blocks_.begin_list();
    tasks_.clear();
    std::size_t task_ends = 0;
    for (std::uint32_t place = 0; place < table_.size(); ++place) {
      if (blocks_.listed() >= task_ends) {
        tasks_.push_back(place);
        task_ends = blocks_.listed() + task_blocks;
      }
      if (Record& record = table_[place]; !record.paused || !record.hidden)
        blocks_.list(record.chain);
    }
    if (!tasks_.empty()) tasks_.push_back(static_cast<std::uint32_t>(table_.size()));
  }

  std::size_t task_count() const { return tasks_.empty() ? 0 : tasks_.size() - 1; }

  // With no on_death, the dead go at once, while their blocks are in the cache.
  template <class Pass, bool TwoPasses, class Writer>
  void run_here(auto& kernel, Writer& write, bool remove) {
    DrawNothing nothing;
    for (std::size_t place = 0; place < table_.size(); ++place) {
      Record& record = table_[place];
      if (!record.paused && (record.hidden || TwoPasses || !Draws<Writer>))
        advance<Pass>(record, kernel, nothing);
      if constexpr (Draws<Writer>) {
        if (record.paused || record.hidden || TwoPasses) {
          draw_emitter<Pass>(record, write);
        } else {
          advance<Pass>(record, kernel, write);
        }
      }
      if (remove && record.has_dead) remove_dead(record);
    }
  }

  // update_task(task) returns how many vertices the task has.
  template <class Pass, class Writer>
  void draw_in_jobs(const auto& jobs, auto update_task, Writer& write, bool remove = false) {
    const std::size_t shown =
        jobs.run_in_order(task_count(), update_task, [&](std::size_t task, std::size_t before) {
          Writer own = write;
          own.next += std::min(before, own.room());
          for (std::size_t place = tasks_[task]; place < tasks_[task + 1]; ++place)
            draw_emitter<Pass>(table_[place], own);
          if (remove) remove_dead_in(task);
        });
    write.next += std::min(shown, write.room());
  }

  std::size_t shown_in(std::size_t task) const {
    std::size_t shown = 0;
    for (std::size_t place = tasks_[task]; place < tasks_[task + 1]; ++place)
      shown += table_[place].hidden ? 0 : table_[place].chain.particles;
    return shown;
  }

  template <class Pass, class Writer>
  PARTICLEBENCH_FLATTEN PARTICLEBENCH_NOINLINE std::size_t advance(Record& record, auto& kernel,
                                                                   Writer& write) {
    auto own = writer_with<P>(write, *record.emitter);
    const std::size_t died =
        blocks_.template advance<Pass>(record.chain, kernel_with<P>(kernel, *record.emitter), own);
    record.has_dead = died != 0;
    if constexpr (Draws<Writer>) note_drawn(record, write, own.next);
    return died;
  }

  template <class Pass>
  PARTICLEBENCH_FLATTEN PARTICLEBENCH_NOINLINE void draw_emitter(Record& record, auto& write) {
    auto own = writer_with<P>(write, *record.emitter);
    if (!record.hidden) blocks_.template draw<Pass>(record.chain, own);
    note_drawn(record, write, own.next);
  }

  PARTICLEBENCH_INLINE static void note_drawn(Record& record, auto& write, auto* next) {
    record.first_vertex = static_cast<std::uint32_t>(write.written());
    record.vertices = static_cast<std::uint32_t>(next - write.next);
    write.next = next;
  }

  PARTICLEBENCH_FLATTEN PARTICLEBENCH_NOINLINE void remove_dead(Record& record) {
    blocks_.remove_dead([&]() -> Chain& { return record.chain; }, IgnoreDeaths{});
  }

  void remove_dead_in(std::size_t task) {
    for (std::size_t place = tasks_[task]; place < tasks_[task + 1]; ++place) {
      if (table_[place].has_dead) remove_dead(table_[place]);
    }
  }

  // Reports the dead, and takes back their blocks. It goes from the last emitter back, since a kill
  // in on_death moves the last one, which is then done with.
  template <class Report>
  void finish(Report& report) {
    for (std::size_t place = table_.size(); Reports<Report> && place-- != 0;) {
      if (place >= table_.size() || !table_[place].has_dead) continue;
      const Instance instance = table_.instance_at(place);
      blocks_.remove_dead([&]() -> Chain& { return table_.in_slot(instance.slot).chain; },
                          [&](const P& dead) { report(dead, instance); });
    }
    std::size_t particles = 0;
    for (std::size_t place = 0; place < table_.size(); ++place) {
      Record& record = table_[place];
      if (std::exchange(record.has_dead, false)) blocks_.trim(record.chain);
      particles += record.chain.particles;
    }
    size_ = particles;
  }
};

}  // namespace particlebench::detail
