// The limit of a frame: the model's kernel and draw on one dense array, with no births or deaths.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <vector>

#include "particlebench/bench/container_simulation.hpp"
#include "particlebench/detail/soa/pages.hpp"
#include "particlebench/detail/soa/simd_pass.hpp"

namespace particlebench::bench {

// Names the simulation below.
struct UpdateOnly {};

// The array holds the mean population. Each emitter has a stretch of it, in whole blocks, so that
// no pack is part empty. It is in the layout that suits the kernel.
template <class Rules>
class UpdateOnlySimulation final : public ModelSimulation<Rules> {
  using P = typename Rules::Particle;
  using Vertex = typename Rules::Vertex;
  using Pass = detail::SimdPass;
  using ModelSimulation<Rules>::rules_;
  using ModelSimulation<Rules>::setup_;
  using ModelSimulation<Rules>::vertices_;
  static constexpr bool in_packs =
      detail::KernelTakesPacks<P, decltype(Rules::kernel(SimulationSetup{}))>;

 public:
  PARTICLEBENCH_COLD explicit UpdateOnlySimulation(const SimulationSetup& setup)
      : ModelSimulation<Rules>(setup) {
    constexpr std::size_t block = in_packs ? detail::block_slots : 1;
    std::size_t total = 0;
    for (std::size_t i = 0; i < setup.containers(); ++i) {
      starts_.push_back(total / block * block);
      total += setup.sizing(i).mean_live;
    }
    starts_.push_back(total);
    populate();
  }

  // A model's particles were not meant to live for ever, and might decay to denormals.
  void make_newborns() override {
    if constexpr (Rules::may_outlive) populate();
  }

  std::size_t size(std::size_t emitter) const override {
    return starts_[emitter + 1] - starts_[emitter];
  }
  std::size_t container_bytes() const override { return 0; }

  PARTICLEBENCH_COLD void touch() const override {
    std::uint32_t seen = 0;
    const Touch<Rules> touch_one{&seen};
    pages_.for_each_live(touch_one);
    for (const P& particle : structs_) touch_one(particle);
    observe(seen);
  }

 private:
  template <class Kernel>
  struct Sparing {
    static constexpr detail::Policy policy = detail::policy_of<Kernel>;
    PARTICLEBENCH_INLINE bool operator()(auto& p) const {
      kernel(p);
      return true;
    }
    Kernel kernel;
  };

  void advance(std::span<const Step> steps, const Particle* /*spawns*/, bool render) override {
    with_pass<Rules>(setup_, render,
                     [&](auto draws, auto kernel) { play_with<draws>(kernel, steps); });
  }

  template <bool Render>
  PARTICLEBENCH_FLATTEN PARTICLEBENCH_NOINLINE void play_with(auto any_kernel,
                                                              std::span<const Step> steps) {
    if (steps.front().container == 0) touch_pages();
    for (const Step& step : steps) {
      const auto kernel = rules_.kernel_for(step, any_kernel);
      if constexpr (Render) {
        draw_with(step, [&](auto& write) {
          update(step, Sparing<std::remove_const_t<decltype(kernel)>>{kernel}, write);
        });
      } else {
        detail::DrawNothing nothing;
        update(step, kernel, nothing);
      }
    }
  }

  template <class Kernel, class Writer>
  PARTICLEBENCH_INLINE void update(const Step& step, Kernel kernel, Writer& write) {
    std::uint64_t dead = 0;
    if constexpr (in_packs) {
      each_page<Pass::unrolls<P, Kernel, Writer>>(step, [&](auto page, auto count) {
        detail::PageState state{.slots_with_valid_data = UINT64_MAX};
        dead |= Pass::run(page, count, state, kernel, write);
      });
    } else {
      each_struct(step, write, [&](P& particle) { dead += kernel(particle) ? 0 : 1; });
    }
    observe(dead);
  }

  PARTICLEBENCH_FLATTEN void rest([[maybe_unused]] const Step& step) override {
    if constexpr (Rules::draws) {
      if (!setup_.render || step.hidden) return;
      draw_with(step, [&](auto& write) {
        if constexpr (in_packs) {
          each_page<false>(step, [&](auto page, std::size_t count) {
            Pass::draw(page, detail::low_bits(count), write, UINT64_MAX);
          });
        } else {
          each_struct(step, write, [](P& /*particle*/) {});
        }
      });
    }
  }

  // As the containers do.
  PARTICLEBENCH_INLINE void touch_pages() {
    if (!setup_.render) return;
    const std::size_t pages =
        std::min(pages_.used() / detail::page_slots, detail::most_pages_to_touch);
    for (std::size_t page = 0; page < pages; ++page)
      detail::prefetch<true>(pages_.page(page).words);
    detail::touch_pages(vertices_.memory.template as<Vertex>(), starts_.back() * sizeof(Vertex));
  }

  PARTICLEBENCH_INLINE void draw_with(const Step& step, auto pass) {
    vertices_.template fill<Vertex>(size(step.container), [&](auto vertices) {
      auto draw = rules_.draw_for(step);
      auto write = detail::writer_for(draw, vertices);
      pass(write);
      return write.written();
    });
  }

  template <class Writer>
  PARTICLEBENCH_INLINE void each_struct(const Step& step, Writer& write, auto update_one) {
    for (P& particle : std::span(structs_).subspan(starts_[step.container], size(step.container))) {
      detail::prefetch(&particle, detail::memory_page_bytes);
      update_one(particle);
      if constexpr (detail::Draws<Writer>) write(particle);
    }
  }

  // Calls use(a page or the rest of one, its count), which reads ahead two pages on.
  template <bool Unrolled>
  PARTICLEBENCH_INLINE void each_page(const Step& step, auto use) {
    using detail::page_slots;
    const std::size_t last = starts_[step.container + 1];
    for (std::size_t at = starts_[step.container], count = 0; at < last; at += count) {
      count = std::min(page_slots - at % page_slots, last - at);
      const detail::SoaPage<P> page{pages_.slot(at).word.first, pages_.slot(at).row, false,
                                    pages_.slot(at + 2 * page_slots).word.first, page_slots};
      if (Unrolled && count == page_slots) {
        use(page, std::integral_constant<std::size_t, page_slots>{});
      } else {
        use(page, count);
      }
    }
  }

  PARTICLEBENCH_COLD PARTICLEBENCH_NOINLINE void populate() {
    // The particles past the end fill the last pack, and the pages that are read ahead.
    const std::size_t all = starts_.back() + (in_packs ? 3 * detail::page_slots : 0);
    pages_.truncate(0);
    structs_.clear();
    if constexpr (in_packs) pages_.reserve(all);
    for (std::size_t at = 0, emitter = 0; at < all; ++at) {
      while (emitter + 2 < starts_.size() && at >= starts_[emitter + 1]) ++emitter;
      if constexpr (in_packs) {
        pages_.append(rules_.resting(emitter, at));
      } else {
        structs_.push_back(rules_.resting(emitter, at));
      }
    }
  }

  std::vector<std::size_t> starts_;  // of each emitter, and then the end
  detail::SoaPages<P> pages_;
  std::vector<P> structs_;
};

}  // namespace particlebench::bench
