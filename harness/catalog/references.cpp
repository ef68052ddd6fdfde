#include <algorithm>
#include <vector>

#include "catalog/families.hpp"
#include "particlebench/containers/update_only.hpp"

namespace particlebench::bench {
namespace {

// As plain as can be, and sharing no code with a strategy.
template <class P>
struct ReferenceModel {
  using value_type = P;
  static constexpr Traits traits{};

  bool spawn(const P& particle) {
    live.push_back(particle);
    return true;
  }

  void update(auto kernel) {
    std::size_t kept = 0;
    for (P& particle : live) {
      if (kernel(particle)) live[kept++] = particle;
    }
    live.resize(kept);
  }

  std::size_t size() const { return live.size(); }
  void for_each(auto visit) const { std::for_each(live.begin(), live.end(), visit); }

  std::vector<P> live;
};

template <class P>
struct Empty {
  using value_type = P;
  static constexpr Traits traits{};

  bool spawn(const P& /*particle*/) { return true; }
  void update(auto /*kernel*/) {}
  std::size_t size() const { return 0; }
  void for_each(auto /*visit*/) const {}
};

// Each container holds its emitter's mean population from start to end.
template <class P>
class UpdateOnlySimulation final : public Simulation {
 public:
  explicit UpdateOnlySimulation(const SimulationSetup& setup)
      : setup_(setup), containers_(setup.containers()), vertices_(setup.vertices) {}

  void play(std::span<const Step> steps, const Particle* /*spawns*/) override {
    with_kernel<P>(setup_, [&](auto kernel) {
      for (const Step& step : steps) {
        UpdateOnly<P>& container = containers_[step.container];
        const bool any_dead = container.update(kernel);
        asm volatile("" : : "r"(any_dead) : "memory");
        if (step.render) vertices_.fill_from(container);
      }
    });
  }

  void populate() {
    const auto resting = make_particle<P>(Particle{});
    for (std::size_t i = 0; i < containers_.size(); ++i) {
      while (containers_[i].size() < setup_.sizing(i).mean_live) containers_[i].add(resting);
    }
  }

  std::size_t size(std::size_t container) const override { return containers_[container].size(); }
  std::size_t container_bytes() const override { return sizeof(UpdateOnly<P>); }

  void touch() const override {
    for (const UpdateOnly<P>& container : containers_) touch_particles(container);
  }

 private:
  SimulationSetup setup_;
  std::vector<UpdateOnly<P>> containers_;
  VertexBuffer vertices_;
};

std::unique_ptr<Simulation> make_update_only(const SimulationSetup& setup) {
  return for_particle_type<PARTICLEBENCH_SIZES>(setup, [&]<class P>(std::type_identity<P>) {
    auto simulation = std::make_unique<UpdateOnlySimulation<P>>(setup);
    simulation->populate();
    return simulation;
  });
}

}  // namespace

std::unique_ptr<Simulation> make_reference_model(const SimulationSetup& setup) {
  return for_particle_type<PARTICLEBENCH_SIZES>(setup, [&]<class P>(std::type_identity<P>) {
    return std::make_unique<ContainerSimulation<ReferenceModel<P>, ConstructByDefault>>(setup);
  });
}

void add_references(Catalog& catalog) {
  catalog.containers.push_back(
      {.info = builtin::container("reference", "update-only",
                                  "The fastest kernel pass, with no births or deaths",
                                  {.reference = true}),
       .make_simulation = make_update_only});
  add_container<Empty>(
      catalog, {.name = "empty",
                .family = "reference",
                .summary = "Holds nothing, to show the harness's own cost; runs only when named",
                .reference = true,
                .only_when_named = true});
}

}  // namespace particlebench::bench
