#include "report/cell_words.hpp"

#include <algorithm>
#include <cmath>

#include "catalog/build_info.hpp"
#include "catalog/lookup.hpp"
#include "core/text.hpp"
#include "report/cell_view.hpp"

namespace particlebench::bench {

std::string setup_words(const Record& record) {
  std::string words =
      "The " + with_commas(record.particle_bytes.value_or(0)) + "-byte particle of the model '" +
      record.model + "', " +
      (record.kernel.empty() ? "updated" : "moved by the " + record.kernel + " kernel") +
      (record.sort == 1U     ? ", drawn and sorted"
       : record.render == 1U ? " and drawn"
                             : "") +
      ", with " + record.cache + " caches";
  if (record.paused > 0.0) words += ", " + percent(*record.paused) + " paused";
  if (record.hidden > 0.0) words += ", " + percent(*record.hidden) + " hidden";
  if (record.heap == "aged") words += ", on an aged heap";
  if (record.threads > 1U) words += ", with " + counted(*record.threads, "thread");
  return words;
}

std::uint64_t particles_in_all(const Record& record) {
  if (record.live) return *record.live * record.instances.value_or(1);
  const double mean = static_cast<double>(record.updates.value_or(0)) /
                      static_cast<double>(record.loops.value_or(1)) /
                      (1 - record.paused.value_or(0));
  return static_cast<std::uint64_t>(std::llround(mean));
}

std::string load_words(const Record& record, bool brief) {
  const std::uint64_t emitters = record.emitters.value_or(1);
  const std::uint64_t all = particles_in_all(record);
  std::vector<std::string> asides;
  if (record.workload != "steady") asides.push_back(printable(record.workload));
  if (record.dt && record.dt != 1.0 / 60) asides.push_back(dt_words(*record.dt));
  const std::string name = asides.empty() ? "" : " (" + join(asides, ", ") + ")";
  if (emitters == 1) return (record.live ? "" : "about ") + with_commas(all) + " particles" + name;
  if (record.live)
    return with_commas(emitters) + (brief ? " of " : " emitters of ") + with_commas(*record.live) +
           name;
  return with_commas(emitters) + " emitters with about " + with_commas(all) + " particles in all" +
         name;
}

std::string speed_words(double ratio) {
  return ratio < 1 ? significant(1 / ratio, 3) + "x as fast" : significant(ratio, 3) + "x the time";
}

std::string remark_on(const Record& record) {
  const std::string note = printable(record.note);
  return record.status == "ok" ? note : record.status + (note.empty() ? "" : ": " + note);
}

std::string chosen_flags(const std::string& flags) {
  std::vector<std::string> chosen;
  for (const std::string& flag : without_our_flags(split(flags, ' '))) {
    const auto is_level = [](const std::string& word) { return word.find('O') == 1; };
    if (is_level(flag)) std::erase_if(chosen, is_level);  // the last one counts
    if (!flag.empty() && !flag.ends_with("DNDEBUG")) chosen.push_back(flag);
  }
  return join(chosen, " ");
}

std::string simd_words(const std::string& target) {
  if (target.starts_with("AVX3")) return "AVX-512, 16 floats at a time";
  if (target == "AVX2") return "AVX2, 8 floats at a time";
  const bool four = target.starts_with("SS") || target.starts_with("NEON");
  return printable(target) + (four ? ", 4 floats at a time" : "");
}

std::string conditions_of(const Record& record) {
  std::vector<std::string> parts;
  if (!record.needs.empty()) parts.push_back("keeps " + join(split(record.needs, ' '), " and "));
  if (record.memory_budget)
    parts.push_back("fits in " + human_bytes(static_cast<double>(*record.memory_budget)));
  return parts.empty() ? "" : " that " + join(parts, " and ");
}

std::vector<std::string> lines_to_paste(const Record& record) {
  std::vector<std::string> lines;
  if (record.family == users_family) {
    lines.push_back("// It is in " + printable(record.header));
  } else if (record.family != "malloc") {
    lines.push_back("#include <" + record.header + ">");
  }
  if (!record.declaration.empty()) lines.push_back(record.declaration);
  if (!record.link.empty())
    lines.push_back("// Link with " + record.link +
                    (record.family == "malloc" ? "; your code stays as it is." : "."));
  if (lines.empty()) lines.emplace_back("// Keep the malloc that you have.");
  return lines;
}

}  // namespace particlebench::bench
