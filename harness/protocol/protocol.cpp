#include "protocol/protocol.hpp"

#include <cstring>
#include <nlohmann/json.hpp>

template <class T>
struct nlohmann::adl_serializer<std::optional<T>> {
  static void to_json(json& out, const std::optional<T>& value) {
    out = value ? json(*value) : json();
  }
  static void from_json(const json& in, std::optional<T>& value) {
    if (!in.is_null()) value = in.get<T>();
  }
};

// Frame times come by the thousand, so they travel as one block of bytes.
template <>
struct nlohmann::adl_serializer<std::vector<float>> {
  static void to_json(json& out, const std::vector<float>& values) {
    const auto* const bytes = reinterpret_cast<const std::uint8_t*>(values.data());
    out = json::binary({bytes, bytes + values.size() * sizeof(float)});
  }
  static void from_json(const json& in, std::vector<float>& values) {
    values.resize(in.get_binary().size() / sizeof(float));
    if (!values.empty())
      std::memcpy(values.data(), in.get_binary().data(), values.size() * sizeof(float));
  }
};

namespace particlebench::bench {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Range, low, high)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Lifespan, range, exponential, per_cycle, curve)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Burst, time, count)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Emitter, rate, rate_curve, bursts, life, delay, duration,
                                   endless, loop, cap, min_live)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Workload, name, emitters, starts_empty)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Cell, command, workload, seed, warmup, loops, threads, model, dt,
                                   live, particle_bytes, kernel, one_array, instances, aged_heap,
                                   displaced_bytes, render, sort, paused, hidden, pattern, count,
                                   alignment, compiled_trace)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StrategyName, label, name, parameter, malloc)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Demand, capacity, mean_live, peak_held, one_size, largest_bytes,
                                   tuned_classes, peak_bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Job, pass, cell, strategy, demand, cpus)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Report, work, checksum, drawn, drawn_by_emitter, making_ns,
                                   sizes, final_state, objects_at_end, peak_live, dropped, evicted,
                                   fault, demand, malloc_library, peak_bytes, end_bytes,
                                   container_bytes, allocations, steady_allocations, requests,
                                   peak_live_bytes, peak_resident_bytes, rounding_waste_bytes,
                                   page_waste_bytes, upstream_share, held_after_unload,
                                   trimmed_bytes, counters)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CaseEnded, status, note)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(BuildInfo, version, compiler, flags, simd, optimised, sanitised,
                                   fast_math)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Description, build, cases, registrations)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Turn, frames, warming_up)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Answer, ended, description, times_ns, stretch, report)

template <class T>
Message encode(const T& value) {
  return nlohmann::json::to_cbor(nlohmann::json(value));
}

template <class T>
T decode(const Message& message) {
  // As chars, since libc++ has no char_traits for bytes.
  const auto* const first = reinterpret_cast<const char*>(message.data());
  return nlohmann::json::from_cbor(first, first + message.size()).get<T>();
}

template Message encode(const Job&);
template Message encode(const Turn&);
template Message encode(const Answer&);
template Job decode(const Message&);
template Turn decode(const Message&);
template Answer decode(const Message&);

}  // namespace particlebench::bench
