// The particles of a SoaEmitters, and how a frame goes over them, alone or in jobs.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <utility>

#include "particlebench/detail/base/with_emitter.hpp"
#include "particlebench/detail/soa/emitter_table.hpp"
#include "particlebench/detail/soa/run_pass.hpp"

namespace particlebench::detail {

template <class P, class Emitter, class Jobs>
struct EmitterStore {
  EmitterStore() = default;
  explicit EmitterStore(std::pmr::memory_resource* memory)
      : runs(memory), table(memory), tasks(memory) {}

  EmitterStore(const EmitterStore& other, std::pmr::memory_resource* memory)
      : runs(other.runs, memory),
        table(other.table, memory),
        tasks(memory),
        size(other.size),
        jobs(other.jobs) {
    tasks.reserve(table.size() + 1);
  }

  UpdateGuard guard;
  EmitterRuns<P> runs;
  EmitterTable<Emitter> table;
  Vector<std::uint32_t> tasks;  // the first emitter of each, and then the end
  Count size;
  Jobs jobs;
};

inline namespace PARTICLEBENCH_TARGET {

// One call's work on some of a store's emitters. Each is updated, loses its dead and is drawn while
// it is in the cache.
template <class P, class Emitter, class Jobs>
struct EmitterFrame {
  using Record = typename EmitterTable<Emitter>::Record;

  template <class Writer>
  using BoundWriter = decltype(writer_with<P>(std::declval<Writer&>(), std::declval<Emitter&>()));

  // Each of these returns how many vertices it wrote.
  template <bool InOrder, class Kernel, class Writer, class OnDeath>
  std::size_t update(Kernel& kernel, Writer write, OnDeath& on_death) {
    SimdPass::require<P, WithEmitter<Kernel, P, Emitter>, BoundWriter<Writer>>();
    const auto updating = store.guard.begin_update();
    auto report =
        reporter_for<P>(on_death, [this] { return std::size_t{store.size}; }, store.guard);
    const std::size_t before = begin(write);
    const auto update_one = [&](Record& record) {
      if (record.paused || record.run.slots == 0) return;
      update_emitter(record, kernel);
      if constexpr (!Reports<OnDeath>) remove_dead<InOrder>(record);
    };
    go_over<MayRunInJobs<Kernel, Writer>>(update_one, write, true);
    store.size -= before - count_particles();
    if constexpr (Reports<OnDeath>) report_dead<InOrder>(report);
    failure.rethrow();
    report.finish();
    return write.written();
  }

  template <class Writer>
  std::size_t draw(Writer write) {
    SimdPass::require<P, void, BoundWriter<Writer>>();
    const auto drawing = store.guard.begin_update();
    begin(write);
    go_over<MayRunInJobs<Writer>>([](Record& /*record*/) {}, write, false);
    failure.rethrow();
    return write.written();
  }

  EmitterStore<P, Emitter, Jobs>& store;
  Places places;
  FirstException failure{};

 private:
  // Small enough to stay in a core's cache between its update and its draw.
  static constexpr std::size_t task_blocks = 64;

  bool is_whole() const { return places.last - places.first == store.table.size(); }

  PARTICLEBENCH_INLINE RunPass<P> pass_over(Record& record) {
    return {store.runs.of(record.run), record.run};
  }

  std::size_t count_particles() const {
    std::size_t particles = 0;
    for (std::size_t place = places.first; place < places.last; ++place)
      particles += store.table[place].particles();
    return particles;
  }

  // Runs have gaps between them, and some have moved, so each block is told which one the pass
  // will reach eight later. A call for one emitter reads ahead into those that follow it.
  void plan_reading() const {
    constexpr std::size_t lead = 8;
    RunBlock<P>* behind[lead]{};
    std::size_t nth = 0;
    const std::size_t last = std::min(places.last + lead / 2, store.table.size());
    for (std::size_t place = places.first; place < last; ++place) {
      const Record& record = store.table[place];
      if (record.paused && record.hidden) continue;
      RunBlock<P>* const first = store.runs.of(record.run);
      const std::size_t blocks =
          std::min(record.run.blocks(), place < places.last ? SIZE_MAX : lead);
      for (RunBlock<P>* block = first; block != first + blocks; ++block) {
        if (auto* const earlier = std::exchange(behind[nth++ % lead], block))
          earlier->ahead = block->words;
      }
    }
  }

  // Returns how many particles there are.
  template <class Writer>
  std::size_t begin([[maybe_unused]] const Writer& write) const {
    plan_reading();
    if (!is_whole()) return count_particles();
    // Touching pages helps only the core that does it, and would hold up the others.
    if (store.jobs.count() > 1) return store.size;
    store.runs.touch_pages(store.size);
    if constexpr (Draws<Writer>) write.touch_pages(store.size);
    return store.size;
  }

  template <bool MayShare, class Writer>
  void go_over(auto update_one, Writer& write, bool updates) {
    const auto draw_one = [&](Record& record, [[maybe_unused]] Writer& own) {
      if constexpr (Draws<Writer>) draw_emitter(record, own, updates && !record.paused);
    };
    if constexpr (MayShare) {
      if (store.jobs.count() > 1 && plan_tasks() > 1)
        return go_over_in_jobs(update_one, draw_one, write);
    }
    for (std::size_t place = places.first; place < places.last; ++place) {
      Record& record = store.table[place];
      update_one(record);
      draw_one(record, write);
    }
  }

  // Returns how many there are.
  PARTICLEBENCH_NOINLINE std::size_t plan_tasks() {
    store.tasks.clear();
    std::size_t blocks = task_blocks;
    for (std::size_t place = places.first; place < places.last; ++place) {
      if (blocks >= task_blocks) {
        store.tasks.push_back(static_cast<std::uint32_t>(place));
        blocks = 0;
      }
      blocks += store.table[place].run.blocks();
    }
    if (store.tasks.empty()) return 0;
    store.tasks.push_back(static_cast<std::uint32_t>(places.last));
    return store.tasks.size() - 1;
  }

  template <class Writer>
  void go_over_in_jobs(auto& update_one, auto& draw_one, Writer& write) {
    const auto& tasks = store.tasks;
    const auto update_task = [&](std::size_t task) {
      std::size_t shown = 0;
      for (std::size_t place = tasks[task]; place < tasks[task + 1]; ++place) {
        Record& record = store.table[place];
        update_one(record);
        if (!record.hidden) shown += record.particles();
      }
      return shown;
    };
    if constexpr (Draws<Writer>) {
      const auto draw_task = [&](std::size_t task, std::size_t before) {
        Writer own = write;
        own.next += std::min(before, own.room());
        for (std::size_t place = tasks[task]; place < tasks[task + 1]; ++place)
          draw_one(store.table[place], own);
      };
      write.next +=
          std::min(store.jobs.run_in_order(tasks.size() - 1, update_task, draw_task), write.room());
    } else {
      store.jobs.run(tasks.size() - 1, update_task);
    }
  }

  template <class Kernel>
  PARTICLEBENCH_FLATTEN PARTICLEBENCH_NOINLINE void update_emitter(Record& record, Kernel& kernel) {
    const WithEmitter<Kernel, P, Emitter> bound{kernel, record.emitter()};
    record.dying = static_cast<std::uint32_t>(
        pass_over(record).update(kernel_for<SimdPass, P>(bound, failure)));
  }

  PARTICLEBENCH_FLATTEN PARTICLEBENCH_NOINLINE void draw_emitter(Record& record, auto& write,
                                                                 bool is_cached) {
    auto bound = writer_with<P>(write, record.emitter());
    auto own = writer_in<SimdPass, P>(bound, failure);
    if (!record.hidden) pass_over(record).draw(own, is_cached);
    record.first_vertex = static_cast<std::uint32_t>(write.written());
    record.vertices = static_cast<std::uint32_t>(own.next - write.next);
    write.next = own.next;
  }

  template <bool InOrder>
  PARTICLEBENCH_INLINE void remove_dead(Record& record) {
    if (std::exchange(record.dying, 0U) == 0) return;
    if constexpr (InOrder) {
      pass_over(record).close_holes_in_order();
    } else {
      pass_over(record).fill_holes();
    }
  }

  // From the last emitter back, since a kill in on_death moves the last one, which is then done
  // with. An emitter counts each of its dead until that is reported, so it is finished only with
  // the last.
  template <bool InOrder>
  void report_dead(auto& report) {
    for (std::size_t place = places.first; place < places.last; ++place) {
      Record& record = store.table[place];
      record.unreported = record.dying;
      store.size += record.dying;
    }
    for (std::size_t place = places.last; place-- != places.first;) {
      if (place >= store.table.size() || store.table[place].dying == 0) continue;
      const Instance instance = store.table.instance_at(place);
      const EmitterRun run = store.table[place].run;
      for (std::size_t nth = 0; nth < run.blocks(); ++nth) {
        const RunBlock<P>& block = store.runs.of(run)[nth];
        const auto report_one = [&](const P& dead) {
          if (Record* const record = store.table.find(instance)) {
            --record->unreported;
            --store.size;
            report(dead, instance);
          }
        };
        block.page().for_each(block.dead, report_one);
      }
      if (Record* const record = store.table.find(instance)) remove_dead<InOrder>(*record);
    }
  }
};

struct EmitterPass {
  template <class P, class Emitter, class Jobs>
  using Frame = EmitterFrame<P, Emitter, Jobs>;
};

}  // namespace PARTICLEBENCH_TARGET
}  // namespace particlebench::detail
