#include "runner/judge.hpp"

#include <algorithm>
#include <cmath>

#include "core/text.hpp"

namespace particlebench::bench {
namespace {

constexpr std::uint64_t most_blocks_to_search = 60000;
constexpr std::uint64_t largest_pooled_bytes = 16384;

bool near(std::uint64_t found, std::uint64_t expected) {
  return std::abs(static_cast<double>(found) - static_cast<double>(expected)) <=
         2 + 0.01 * static_cast<double>(expected);
}

CaseEnded differs(const std::string& what, std::uint64_t found, std::uint64_t expected) {
  return {Status::mismatch, with_commas(found) + " " + what + ", where the reference model has " +
                                with_commas(expected)};
}

CaseEnded judge_losses(const Case& one, const Report& proof, const Report& reference) {
  const std::string lost = proof.dropped != 0 ? with_commas(proof.dropped) + " dropped"
                                              : with_commas(proof.evicted) + " evicted";
  if (one.entry->when_full == "grows")
    return {Status::mismatch, lost + " by a container that declares that it grows"};
  const std::uint64_t needed =
      *std::max_element(reference.demand.capacity.begin(), reference.demand.capacity.end());
  const bool had_room = one.entry->parameter == "capacity" &&
                        (one.strategy.parameter == 0 || one.strategy.parameter >= needed);
  if (had_room) return {Status::mismatch, lost + " by a container that had room"};
  return {Status::lossy, lost};
}

}  // namespace

void require_able(const Case& one, const Demand& demand, bool named_by_user) {
  if (one.entry->one_size && !demand.one_size)
    throw CaseEnded{Status::skipped, "serves only one block size"};
  if (one.entry->one_size && demand.largest_bytes > largest_pooled_bytes) {
    throw CaseEnded{Status::skipped,
                    "reserves many blocks at a time, which suits only blocks of up to " +
                        with_commas(largest_pooled_bytes) + " bytes"};
  }
  if (one.entry->largest_block != 0 && demand.largest_bytes > one.entry->largest_block)
    throw CaseEnded{Status::skipped, "its blocks are too small for these requests"};
  if (one.entry->searches && demand.peak_held > most_blocks_to_search && !named_by_user) {
    throw CaseEnded{Status::skipped, "searches linearly, which takes too long among " +
                                         with_commas(demand.peak_held) +
                                         " blocks; name it with --allocator to run it"};
  }
}

CaseEnded judge(const Case& one, const Report& proof, const Report& reference, bool fast_math) {
  if (one.entry->is_reference()) return {Status::reference, ""};
  if (!proof.fault.empty()) return {Status::mismatch, proof.fault};
  // It has had a check of its own.
  if (one.entry->name == current_code) return {Status::ok, ""};
  if (proof.dropped + proof.evicted != 0) return judge_losses(one, proof, reference);
  const auto agree = [&](std::uint64_t found, std::uint64_t expected) {
    return fast_math ? near(found, expected) : found == expected;
  };
  if (!agree(proof.objects_at_end, reference.objects_at_end))
    return differs("objects at the end", proof.objects_at_end, reference.objects_at_end);
  if (!agree(proof.work, reference.work)) return differs("updates", proof.work, reference.work);
  const bool mixed =
      one.entry->keeps_grouping() && proof.drawn_by_emitter != reference.drawn_by_emitter;
  const std::string unlike = proof.checksum != reference.checksum ? "its checksum differs"
                             : proof.sizes != reference.sizes ? "an emitter's live count differs"
                             : proof.drawn != reference.drawn ? "its vertices differ"
                             : mixed                          ? "an emitter's vertices differ"
                                                              : "";
  if (unlike.empty()) return {Status::ok, ""};
  if (fast_math) return {Status::ok, "fast-math: counts agree within 1%, checksums need not"};
  const char* const hint =
      one.entry->uses_packs ? ". If it has `simd = true`, --flags=-O0 names the field" : "";
  return {Status::mismatch, unlike + " from the reference model's" + hint};
}

}  // namespace particlebench::bench
