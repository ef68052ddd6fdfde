// As GatedPass, for kernels and draws that may take an emitter.
#pragma once

#include <cstddef>
#include <type_traits>

#include "particlebench/detail/soa/emitter_table.hpp"
#include "particlebench/detail/soa/simd_pass.hpp"

namespace particlebench::detail {
inline namespace PARTICLEBENCH_TARGET {

template <class P, class Emitter>
struct EmitterGates {
  // Calls run(kernel, write, whether jobs may share them), with these two or with two that name
  // their types.
  template <class Kernel, class Writer>
  void update(Kernel& kernel, Writer& write, auto run) {
    using Bound = BoundKernel<P, Kernel, Emitter>;
    if constexpr (KernelTakesPacks<P, Bound>) {
      if (admits_kernel(kernel) && admits_draw(write, kernel)) [[likely]] {
        if constexpr (WriterTakesPacks<P, BoundWriter<P, Writer, Emitter>>) {
          return run(kernel, write, true);
        } else {
          return draw_alone(write, [&](auto& lone) { run(kernel, lone, draws_purely(write)); });
        }
      }
    }
    FirstException failure;
    const auto lone = [&](P& p, Emitter& emitter) PARTICLEBENCH_INLINE_LAMBDA {
      using With = LoneKernelWith<P, Kernel, Emitter>;
      return LoneKernel<P, With>{{kernel, emitter}, failure}(p);
    };
    draw_alone(write, [&](auto& lone_write) {
      if constexpr (NamesItsTypes<Kernel>) {
        run(lone, lone_write, is_pure<P, Bound>() && draws_purely(write));
      } else {
        run(lone, lone_write, std::false_type{});
      }
    });
    failure.rethrow();
  }

  // The same for run(write, whether jobs may share it).
  template <class Writer>
  void draw(Writer& write, auto run) {
    if constexpr (WriterTakesPacks<P, BoundWriter<P, Writer, Emitter>>) {
      if (admits_draw(write)) [[likely]] {
        return run(write, true);
      }
    }
    draw_alone(write, [&](auto& lone) { run(lone, draws_purely(write)); });
  }

  EmitterTable<Emitter>& table;
  const EmitterRuns<P>& runs;
  Places places;
  std::size_t count;

 private:
  using Record = typename EmitterTable<Emitter>::Record;

  // Fills the group with the nth block of these emitters, and returns its own. Null past the last.
  Record* sample(std::size_t nth, Group<P>& group) const {
    for (std::size_t place = places.first; place < places.last; ++place) {
      Record& record = table[place];
      if (nth < record.run.blocks()) {
        runs.of(record.run)[nth].page().for_each(runs.living(record.run, nth), group);
        return &record;
      }
      nth -= record.run.blocks();
    }
    return nullptr;
  }

  template <class Kernel>
  bool admits_kernel(Kernel& kernel) const {
    using KernelGate = Gate<P, BoundKernel<P, Kernel, Emitter>>;
    return KernelGate::lets_by(count) ||
           KernelGate::reconsider(count, [&](std::size_t nth, Group<P>& group, auto compare) {
             Record* const record = sample(nth, group);
             if (record == nullptr) return false;
             if (record->paused) group.size = 0;
             return compare(kernel_with<P>(kernel, record->emitter())), true;
           });
  }

  template <class Writer>
  bool admits_draw([[maybe_unused]] Writer& write, auto&... kernel) const {
    using Bound = BoundWriter<P, Writer, Emitter>;
    if constexpr (WriterTakesPacks<P, Bound>) {
      return DrawGate<P, Bound>::lets_by(count) ||
             DrawGate<P, Bound>::reconsider(
                 count, [&](std::size_t nth, Group<P>& group, auto compare) {
                   Record* const record = sample(nth, group);
                   if (record == nullptr) return false;
                   if (record->hidden) group.size = 0;
                   if (!record->paused)
                     (group.keep_survivors(kernel_with<P>(kernel, record->emitter())), ...);
                   return compare(writer_with<P>(write, record->emitter()).draw), true;
                 });
    } else {
      return true;
    }
  }

  template <class Writer>
  static bool draws_purely(const Writer& /*write*/) {
    if constexpr (Draws<Writer>) {
      return is_pure<P, decltype(BoundWriter<P, Writer, Emitter>::draw), typename Writer::Vertex>();
    } else {
      return true;
    }
  }

  // Calls use(a writer whose draw names its types).
  template <class Writer>
  static void draw_alone(Writer& write, auto use) {
    if constexpr (Draws<Writer>) {
      using Vertex = typename Writer::Vertex;
      FirstException failure;
      auto lone = with_draw(write, [&](const P& p, const Emitter& emitter,
                                       Vertex& vertex) PARTICLEBENCH_INLINE_LAMBDA {
        LoneDrawWith<P, Vertex, decltype(write.draw), Emitter> draw{write.draw, emitter};
        LoneDraw<P, Vertex, decltype(draw)>{draw, failure}(p, vertex);
      });
      use(lone);
      write.next = lone.next;
      failure.rethrow();
    } else {
      use(write);
    }
  }
};

}  // namespace PARTICLEBENCH_TARGET
}  // namespace particlebench::detail
