#include "report/cell_words.hpp"

#include <cmath>

#include "core/cell.hpp"
#include "core/text.hpp"
#include "particlebench/bench/catalog.hpp"

namespace particlebench::bench {

std::string setup_words(const Record& record) {
  std::string words =
      "The " + with_commas(record.particle_bytes.value_or(0)) + "-byte " + record.model +
      " particle, " +
      (record.kernel.empty() ? "updated" : "moved by the " + record.kernel + " kernel") +
      (record.render == 1U ? " and drawn" : "") + ", with " + record.cache + " caches";
  if (record.heap == "aged") words += ", on an aged heap";
  if (record.threads > 1U) words += ", with " + counted(*record.threads, "thread");
  return words;
}

std::uint64_t particles_in_all(const Record& record) {
  if (record.live) return *record.live * record.instances.value_or(1);
  const double mean = static_cast<double>(record.updates.value_or(0)) /
                      static_cast<double>(record.loops.value_or(1));
  return static_cast<std::uint64_t>(std::llround(mean));
}

std::string load_words(const Record& record) {
  const std::uint64_t instances = record.instances.value_or(1);
  const std::string each = (record.live ? "" : "about ") +
                           with_commas((particles_in_all(record) + instances / 2) / instances);
  return (instances == 1 ? each + " particles" : with_commas(instances) + " emitters of " + each) +
         " (" + printable(record.workload) + ")";
}

std::string speed_words(double ratio) {
  return ratio < 1 ? significant(1 / ratio, 3) + "x as fast" : significant(ratio, 3) + "x the time";
}

std::vector<std::string> lines_to_paste(const Record& record) {
  std::vector<std::string> lines;
  if (record.family == users_family) {
    lines.push_back("In " + printable(record.header));
  } else if (record.family != "malloc") {
    lines.push_back("#include <" + record.header + ">");
  }
  if (!record.declaration.empty()) lines.push_back(record.declaration);
  if (!record.link.empty())
    lines.push_back("Link with " + record.link +
                    (record.family == "malloc" ? "; your code stays as it is." : "."));
  if (lines.empty()) lines.emplace_back("Keep the malloc that you have.");
  return lines;
}

}  // namespace particlebench::bench
