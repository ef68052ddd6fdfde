// The mallocs that NAME@MALLOC preloads.
#pragma once

#include <array>
#include <string_view>

namespace particlebench::bench {

struct MallocInfo {
  std::string_view name;
  std::string_view libraries;  // the first that loads is used, since two would fight
  std::string_view link;
  std::string_view package;
};

inline constexpr auto mallocs = std::to_array<MallocInfo>({
    {"mimalloc", "libmimalloc.so.2:libmimalloc.so.3", "-lmimalloc", "libmimalloc-dev"},
    {"jemalloc", "libjemalloc.so.2", "-ljemalloc", "libjemalloc-dev"},
    {"tcmalloc", "libtcmalloc_minimal.so.4", "-ltcmalloc_minimal", "libgoogle-perftools-dev"},
});

constexpr const MallocInfo* find_malloc(std::string_view name) {
  for (const MallocInfo& info : mallocs) {
    if (info.name == name) return &info;
  }
  return nullptr;
}

}  // namespace particlebench::bench
