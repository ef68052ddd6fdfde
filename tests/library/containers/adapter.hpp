// Puts a real container behind AnyContainer. This is all that is compiled for each container.
#pragma once

#include <cstddef>
#include <cstring>
#include <type_traits>
#include <vector>

#include "containers/subject.hpp"

namespace particlebench::test {

template <class P>
P particle_at(const void* bytes) {
  P particle;
  std::memcpy(&particle, bytes, sizeof particle);
  return particle;
}

template <class P>
struct ForwardingVisitor {
  void operator()(const P& particle) const { visit(&particle); }
  const AnyContainer::Visitor& visit;
};

template <Container C>
class Adapter : public AnyContainer {
  using P = typename C::value_type;

 public:
  template <class... Arguments>
  explicit Adapter(Arguments... arguments) : container_(arguments...) {}

  bool spawn(const void* particle) override { return container_.spawn(particle_at<P>(particle)); }
  void update(Kernel kernel) override {
    with_kernel<P>(kernel, [this](auto chosen) { container_.update(chosen); });
  }
  std::size_t size() const override { return container_.size(); }
  void for_each(const Visitor& visit) const override {
    container_.for_each(ForwardingVisitor<P>{visit});
  }

 protected:
  C container_;
};

template <HandleContainer C>
class HandleAdapter : public Adapter<C> {
 public:
  void insert(const void* particle) override {
    handles_.push_back(this->container_.insert(particle_at<typename C::value_type>(particle)));
  }
  const void* find(std::size_t handle_number) override {
    return this->container_.find(handles_.at(handle_number));
  }

 private:
  std::vector<typename C::Handle> handles_;
};

template <class C, class... Arguments>
AnyContainer* adapt(Arguments... arguments) {
  static_assert(C::traits.handles == HandleContainer<C>);
  if constexpr (HandleContainer<C>) {
    return new HandleAdapter<C>(arguments...);
  } else {
    return new Adapter<C>(arguments...);
  }
}

}  // namespace particlebench::test

// Type names the particle type `P`, and the constructor's arguments may use `capacity`. A macro,
// since Clang 14 takes no template with defaulted parameters as a template argument.
// NOLINTBEGIN(bugprone-macro-parentheses): Type is a type
#define SUBJECT_WITH(coverage, name, Type, arguments)                                           \
  ContainerUnderTest {                                                                          \
    name, coverage,                                                                             \
        []<class P>(std::type_identity<P>) {                                                    \
          return Type::traits;                                                                  \
        }(std::type_identity<Particle>{}),                                                      \
        [](const Workload& workload, [[maybe_unused]] std::size_t capacity) {                   \
          return with_particle_type<coverage>(                                                  \
              workload, [&]<class P>(std::type_identity<P>) { return adapt<Type> arguments; }); \
        }                                                                                       \
  }
#define SUBJECT(name, Type, arguments) SUBJECT_WITH(Coverage::sample, name, Type, arguments)
#define FULL_SUBJECT(name, Type, arguments) SUBJECT_WITH(Coverage::full, name, Type, arguments)
// NOLINTEND(bugprone-macro-parentheses)
