#include "containers/workload.hpp"

#include <array>
#include <cstring>

namespace particlebench::test {
namespace {

template <class P>
P from_bytes(const std::string& bytes) {
  P particle;
  std::memcpy(&particle, bytes.data(), sizeof particle);
  return particle;
}

template <class P>
std::string random_particle(Random& random, std::uint32_t id, int max_frames) {
  using Scalar = typename P::Scalar;
  const auto draw = [&](std::int32_t low, std::int32_t high, float float_unit) {
    const auto number = static_cast<Scalar>(random.between(low, high));
    return std::is_integral_v<Scalar> ? number : static_cast<Scalar>(number * float_unit);
  };
  P p{};
  // Near enough to the floor for some to hit it.
  for (Scalar* position : {&p.x, &p.y, &p.z}) *position = draw(1, 2000, 0.001F);
  for (Scalar* velocity : {&p.vx, &p.vy, &p.vz}) *velocity = draw(-3000, 3000, 0.001F);
  p.lifespan = draw(1, max_frames * 32'000, 0.000001F);
  p.colour = id;
  if constexpr (P::payload_words > 0) {
    Scalar next = draw(1, 100'000, 0.001F);
    for (Scalar& word : p.payload) word = next++;
  }
  return {reinterpret_cast<const char*>(&p), sizeof p};
}

}  // namespace

std::string Workload::name() const {
  constexpr std::array kernels{"euler", "collide", "full", "fixed"};
  return std::to_string(bytes) + " bytes, " + kernels[static_cast<std::size_t>(kernel)];
}

std::string Workload::make_particle(Random& random, std::uint32_t id, int max_frames) const {
  return with_particle_type(*this, [&]<class P>(std::type_identity<P>) {
    return random_particle<P>(random, id, max_frames);
  });
}

bool Workload::step(std::string& particle) const {
  return with_particle_type(*this, [&]<class P>(std::type_identity<P>) -> bool {
    P typed = from_bytes<P>(particle);
    const bool lives = with_kernel<P>(kernel, [&](auto chosen) -> bool { return chosen(typed); });
    std::memcpy(particle.data(), &typed, sizeof typed);
    return lives;
  });
}

double Workload::time_left(const std::string& particle) const {
  return with_particle_type(*this, [&]<class P>(std::type_identity<P>) -> double {
    const P typed = from_bytes<P>(particle);
    return typed.lifespan - typed.age;
  });
}

std::vector<Workload> all_workloads() {
  std::vector<Workload> workloads{{core_particle_bytes, Kernel::fixed}};
  for (const std::size_t bytes : {36, 64, 128, 256, 1024}) {
    for (const Kernel kernel : {Kernel::euler, Kernel::collide, Kernel::full}) {
      workloads.push_back({bytes, kernel});
    }
  }
  return workloads;
}

std::uint32_t id_of(const void* particle) {
  std::uint32_t id = 0;
  std::memcpy(&id, static_cast<const char*>(particle) + offsetof(Particle, colour), sizeof id);
  return id;
}

}  // namespace particlebench::test
