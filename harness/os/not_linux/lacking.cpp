// What only Linux offers an ordinary program.
#include <vector>

#include "os/counters.hpp"
#include "os/cpus.hpp"
#include "os/libuv.hpp"
#include "os/process.hpp"
#include "os/system.hpp"
#include "os/system_memory.hpp"

namespace particlebench::bench::os {

const char* const preload_variable = "";

Counters::Counters(std::span<const Event> events)
    : counters_(events.size()), error_(std::errc::not_supported) {}
bool Counters::any_available() const { return error_ == std::errc{}; }
std::string Counters::refusal() const { return "this system keeps them from ordinary programs"; }
void Counters::start() {}
void Counters::stop() {}

std::vector<std::optional<double>> Counters::totals() const {
  return std::vector<std::optional<double>>(counters_.size());
}

std::optional<double> cpu_quota(const std::filesystem::path& /*root*/) { return std::nullopt; }
std::uint64_t out_of_memory_kills() { return 0; }

std::string own_program() {
  std::vector<char> path(1 << 16);
  std::size_t size = path.size();
  check_libuv(uv_exepath(path.data(), &size), "cannot find this program's file");
  return path.data();
}

}  // namespace particlebench::bench::os
