// The mallocs that NAME@MALLOC preloads.
#pragma once

#include <array>
#include <string_view>

namespace particlebench::bench {

struct MallocInfo {
  std::string_view name;
  std::string_view libraries;  // the loader passes over those that are not there
  std::string_view package;
};

inline constexpr auto mallocs = std::to_array<MallocInfo>({
    {"mimalloc", "libmimalloc.so.2:libmimalloc.so.3", "libmimalloc-dev"},
    {"jemalloc", "libjemalloc.so.2", "libjemalloc2"},
    {"tcmalloc", "libtcmalloc_minimal.so.4", "libtcmalloc-minimal4"},
});

constexpr const MallocInfo* find_malloc(std::string_view name) {
  for (const MallocInfo& info : mallocs) {
    if (info.name == name) return &info;
  }
  return nullptr;
}

}  // namespace particlebench::bench
