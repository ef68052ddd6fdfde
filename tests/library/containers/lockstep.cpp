#include "containers/lockstep.hpp"

#include <cstring>
#include <stdexcept>
#include <string>

namespace particlebench::test {

Lockstep::Lockstep(const ContainerUnderTest& subject, const Workload& workload,
                   std::size_t capacity)
    : traits_(subject.traits),
      workload_(workload),
      container_(subject.create(workload, capacity)),
      model_(workload, subject.traits.when_full, capacity) {
  compare();
}

void Lockstep::spawn(std::size_t count, int max_frames) {
  for (std::size_t i = 0; i < count; ++i) {
    const auto id = static_cast<std::uint32_t>(first_address_.size());
    first_address_.push_back(nullptr);
    const std::string particle = workload_.make_particle(random_, id, max_frames);
    const bool accepted = model_.spawn(particle.data());
    if (traits_.handles) {
      container_->insert(particle.data());
    } else {
      require(container_->spawn(particle.data()) == accepted, "got the wrong answer from spawn",
              id);
    }
  }
  compare();
}

void Lockstep::update(int frames) {
  for (int i = 0; i < frames; ++i) {
    ++frame_;
    model_.update(workload_.kernel);
    container_->update(workload_.kernel);
    compare();
  }
}

void Lockstep::compare() {
  std::vector<const void*> expected(first_address_.size());
  model_.for_each([&](const void* particle) { expected[id_of(particle)] = particle; });
  if (traits_.handles) compare_handles(expected);

  std::size_t next_in_order = 0;
  container_->for_each([&](const void* particle) {
    const std::size_t id = id_of(particle);
    require(id < expected.size() && expected[id] != nullptr, "is dead or was visited twice", id);
    require(std::memcmp(particle, expected[id], workload_.bytes) == 0, "has the wrong bytes", id);
    expected[id] = nullptr;
    if (traits_.keeps_order) require(id >= next_in_order, "is out of order", id);
    next_in_order = id + 1;
    if (first_address_[id] == nullptr) first_address_[id] = particle;
    if (traits_.stable_addresses) require(first_address_[id] == particle, "has moved", id);
  });
  for (std::size_t id = 0; id < expected.size(); ++id) {
    require(expected[id] == nullptr, "is missing", id);
  }
  if (container_->size() != model_.size()) {
    throw std::runtime_error(workload_.name() + ": size() is " + std::to_string(size()) + ", not " +
                             std::to_string(model_.size()));
  }
}

void Lockstep::compare_handles(const std::vector<const void*>& expected) {
  for (std::size_t id = 0; id < expected.size(); ++id) {
    const void* const found = container_->find(id);
    if (expected[id] == nullptr) {
      require(found == nullptr, "is dead, but its handle is not stale", id);
    } else {
      require(found != nullptr && std::memcmp(found, expected[id], workload_.bytes) == 0,
              "is not what its handle finds", id);
    }
  }
}

void Lockstep::require(bool holds, const char* otherwise, std::size_t id) const {
  if (holds) return;
  throw std::runtime_error(workload_.name() + ", frame " + std::to_string(frame_) + ": particle " +
                           std::to_string(id) + " " + otherwise);
}

}  // namespace particlebench::test
