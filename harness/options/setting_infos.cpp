// Every setting, with its help.
#include <algorithm>
#include <array>

#include "options/settings.hpp"

namespace particlebench::bench {

static constexpr auto infos = std::to_array<SettingInfo>({
    {"strategy", true, false, "LIST",
     "Containers, each NAME[:N][@MALLOC]; default: all (see `list`)"},
    {"allocator", false, true, "LIST",
     "Allocators, each NAME[:N][@MALLOC]; default: all (see `list`)"},
    {"baseline", true, true, "NAME",
     "What ratios divide by; default: swap-vector or malloc, else the first"},
    {"model", true, false, "LIST",
     "What a particle is and does: basic, sprite, authored or yours; default: yours, else basic"},
    {"workload", true, false, "LIST",
     "Built-in names or JSON files; default: classic, or steady with --live"},
    {"pattern", false, true, "LIST",
     "engine, bulk, churn, mixed, levels, frame, producer-consumer"},
    {"trace", false, true, "FILE", "Replay a CSV of frame,op,id,bytes instead of patterns"},
    {"frames", false, true, "FIRST-LAST",
     "The part of the trace to time, such as 120-600 or 120-; default: all"},
    {"alignment", false, true, "BYTES",
     "Of each block: 8 or 16; default: 16 for a trace, as malloc gives, else 8"},
    {"count", false, true, "LIST",
     "Blocks for bulk; live blocks for churn, mixed and engine; temporaries for frame"},
    {"dt", true, false, "LIST", "Frame lengths in seconds, such as 0.01 or 1/60"},
    {"loops", true, true, "LIST", "Timed frames"},
    {"live", true, false, "LIST", "Live particles in each emitter"},
    {"size", true, false, "LIST", "The basic particle's bytes: a multiple of 4, from 36"},
    {"kernel", true, false, "LIST", "The basic model's: euler, collide, full, fixed"},
    {"instances", true, false, "LIST",
     "Copies of the effect, each with its own containers: 1 to 1000, or busy for 10,000 particles"},
    {"heap", true, false, "LIST", "fresh, aged"},
    {"cache", true, false, "LIST", "warm, cold"},
    {"render", true, false, "", "Also draw each particle into a vertex buffer"},
    {"paused", true, false, "LIST", "The share of emitters that are only drawn, such as 10%"},
    {"hidden", true, false, "LIST", "The share that are only updated; implies --render"},
    {"sort", true, false, "", "Also sort each emitter's vertices by depth; implies --render"},
    {"threads", true, true, "LIST",
     "Threads for soa-parallel and soa-emitters, or for an allocation pattern"},
    {"needs", true, false, "LIST", "What the winner must keep: order, address, handle, grouping"},
    {"memory_budget", true, true, "BYTES", "The most memory that the winner may use, such as 4MiB"},
    {"rounds", true, true, "N", "Replay each cell exactly N times; default: until it settles"},
    {"max_time", true, true, "SECONDS",
     "The most time for a cell's rounds, without --rounds; default: 20"},
    {"min_rounds", true, true, "N",
     "Rounds that --max-time cannot cut short; default: 7, or 2 with --max-time"},
    {"split", true, false, "", "Also time a frame's births, update and draw apart"},
    {"seed", true, true, "N", "Of the workload's random numbers; default: 2004"},
    {"timeout", true, true, "SECONDS",
     "The longest that a worker may take over one turn; default: 60"},
    {"label", true, true, "TEXT", "Goes into every row"},
    {"out", true, true, "DIR",
     "Folder for results.csv and results.json; default: results/local/DATE"},
});

std::span<const SettingInfo> setting_infos() { return infos; }

const SettingInfo& info_for(std::string_view key) {
  return *std::find_if(infos.begin(), infos.end(),
                       [&](const SettingInfo& info) { return info.key == key; });
}

}  // namespace particlebench::bench
