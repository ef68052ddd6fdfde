#pragma once

#include <sys/sysctl.h>

#include <array>
#include <cstdint>
#include <string>

namespace particlebench::bench::os {

// 0 if there is no such number.
inline std::uint64_t system_number(const char* name) {
  std::uint64_t number = 0;  // one of 32 bits fills its low half
  std::size_t size = sizeof number;
  return sysctlbyname(name, &number, &size, nullptr, 0) == 0 ? number : 0;
}

inline std::string system_text(const char* name) {
  std::array<char, 256> text{};
  std::size_t size = text.size() - 1;
  sysctlbyname(name, text.data(), &size, nullptr, 0);
  return text.data();
}

}  // namespace particlebench::bench::os
