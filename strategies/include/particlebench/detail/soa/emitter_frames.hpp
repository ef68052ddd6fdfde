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
      : table(memory), runs(memory), tasks(memory) {}

  EmitterStore(const EmitterStore& other, std::pmr::memory_resource* memory)
      : table(other.table, memory),
        runs(other.runs, table, memory),
        tasks(memory),
        size(other.size),
        jobs(other.jobs) {
    tasks.reserve(table.size() + 1);
  }

  UpdateGuard guard;
  EmitterTable<Emitter> table;
  EmitterRuns<P> runs;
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
    const auto update_one = [&](Record& record) {
      if (record.paused || record.run.slots == 0) return;
      update_emitter(record, kernel);
      if constexpr (!Reports<OnDeath>) remove_dead<InOrder>(record);
    };
    go_over<MayRunInJobs<Kernel, Writer>>(update_one, write, true);
    // A game that calls each emitter in turn reaches the last one once a frame.
    const bool ends_frame = places.last == store.table.size();
    finish<InOrder>(report);
    if (ends_frame) store.runs.defragment(store.table);
    failure.rethrow();
    report.finish();
    return write.written();
  }

  template <class Writer>
  std::size_t draw(Writer write) {
    SimdPass::require<P, void, BoundWriter<Writer>>();
    const auto drawing = store.guard.begin_update();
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
    return {store.runs.cursor(record.run), record.run};
  }

  // Each block is told which one the pass will reach eight later. That may be in one of the
  // `following` emitters, which a game that calls each in turn updates next.
  void plan_reading(Places own, std::size_t following) const {
    constexpr std::size_t lead = 8;
    RunBlock<P>* behind[lead]{};
    std::size_t nth = 0;
    const std::size_t last = std::min(own.last + following, store.table.size());
    for (std::size_t place = own.first; place < last; ++place) {
      const Record& record = store.table[place];
      if (record.paused && record.hidden) continue;
      auto at = store.runs.cursor(record.run);
      if (place >= own.last) at.rest = std::min(at.rest, lead * block_slots);
      for (; !at.at_end(); at.advance()) {
        if (auto* const earlier = std::exchange(behind[nth++ % lead], &at.block()))
          earlier->ahead = at.block().words;
      }
    }
  }

  template <class Writer>
  void begin([[maybe_unused]] const Writer& write) const {
    if (is_whole()) {
      store.runs.touch_pages(store.size);
      if constexpr (Draws<Writer>) write.touch_pages(store.size);
    }
    plan_reading(places, 4);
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
    begin(write);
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
      blocks += store.table[place].run.blocks;
    }
    if (store.tasks.empty()) return 0;
    store.tasks.push_back(static_cast<std::uint32_t>(places.last));
    return store.tasks.size() - 1;
  }

  template <class Writer>
  void go_over_in_jobs(auto& update_one, auto& draw_one, Writer& write) {
    const auto& tasks = store.tasks;
    const auto update_task = [&](std::size_t task) {
      plan_reading({tasks[task], tasks[task + 1]}, 0);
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
    record.removed = std::exchange(record.dying, 0U);
    if (record.removed == 0) return;
    if constexpr (InOrder) {
      pass_over(record).close_holes_in_order(record.removed);
    } else {
      pass_over(record).fill_holes(record.removed);
    }
  }

  // Jobs share neither the count nor the free blocks.
  template <bool InOrder>
  void finish(IgnoreDeaths /*report*/) {
    for (std::size_t place = places.first; place < places.last; ++place) {
      store.size -= std::exchange(store.table[place].removed, 0U);
      store.runs.trim(store.table[place].run);
    }
  }

  // From the last emitter back, since a kill in on_death moves the last one, which is then done
  // with. An emitter counts each of its dead until that is reported, so it is finished only with
  // the last.
  template <bool InOrder, Reports Report>
  void finish(Report& report) {
    for (std::size_t place = places.first; place < places.last; ++place)
      store.table[place].unreported = store.table[place].dying;
    for (std::size_t place = places.last; place-- != places.first;) {
      if (place >= store.table.size() || store.table[place].dying == 0) continue;
      const Instance instance = store.table.instance_at(place);
      const auto report_one = [&](const P& dead) {
        if (Record* const record = store.table.find(instance)) {
          --record->unreported;
          --store.size;
          report(dead, instance);
        }
      };
      for (auto at = store.runs.cursor(store.table[place].run); !at.at_end(); at.advance())
        at.page().for_each(at.block().dead, report_one);
      if (Record* const record = store.table.find(instance)) {
        remove_dead<InOrder>(*record);
        record->removed = 0;
        store.runs.trim(record->run);
      }
    }
  }
};

struct EmitterPass {
  template <class P, class Emitter, class Jobs>
  using Frame = EmitterFrame<P, Emitter, Jobs>;
};

}  // namespace PARTICLEBENCH_TARGET
}  // namespace particlebench::detail
