# GCC and Clang. Flags.cmake says what each list is for.

# Designated initialisers leave members out on purpose.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers)

# Compilers fuse multiply-adds differently, and checksums must agree between them.
set(particlebench_common_flags -ffp-contract=off)
set(particlebench_link_flags "")
if(PARTICLEBENCH_SANITIZE)
  set(particlebench_link_flags -fsanitize=${PARTICLEBENCH_SANITIZE})
  list(APPEND particlebench_common_flags ${particlebench_link_flags} -fno-sanitize-recover=all)
endif()
if(MINGW)
  list(APPEND particlebench_link_flags -Wl,--stack,8388608)
  list(APPEND particlebench_common_flags -Wa,-mbig-obj)
endif()
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^armv7")
  # Highway needs the first. The second is about code from GCC 6.
  list(APPEND particlebench_common_flags -mfp16-format=ieee -Wno-psabi)
endif()

set(particlebench_native_flags -march=native)
if(PARTICLEBENCH_TARGET)
  set(particlebench_native_flags "")
elseif(APPLE AND CMAKE_SYSTEM_PROCESSOR STREQUAL "arm64")
  set(particlebench_native_flags -mcpu=native)
endif()
set(particlebench_arch_flags "")
if(PARTICLEBENCH_ARCH STREQUAL "native")
  set(particlebench_arch_flags ${particlebench_native_flags})
elseif(PARTICLEBENCH_ARCH)
  set(particlebench_arch_flags -march=${PARTICLEBENCH_ARCH})
endif()

# docs/method.md gives the reason for each of these.
set(particlebench_gnu_flags -falign-functions=64 --param=inline-unit-growth=10000)
set(particlebench_clang_flags -falign-functions=64)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  list(APPEND particlebench_gnu_flags -Wa,-mbranches-within-32B-boundaries)
  list(APPEND particlebench_clang_flags -mbranches-within-32B-boundaries)
endif()
if(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # GCC spills AVX registers as if the stack were aligned for them, and on Windows it is not.
  list(APPEND particlebench_common_flags -Wa,-muse-unaligned-vector-move)
endif()

set(particlebench_needed_flags -std=c++20)
if(CMAKE_OSX_SYSROOT)
  list(APPEND particlebench_needed_flags -isysroot "${CMAKE_OSX_SYSROOT}")
endif()
set(particlebench_plain_flags -fno-fast-math)
if(NOT CMAKE_BUILD_TYPE STREQUAL "Debug")
  list(APPEND particlebench_plain_flags -O1)
  set(particlebench_idle_flags -Og)
endif()
set(particlebench_vectorise_flags -O3 -fno-math-errno -fno-trapping-math)
set(particlebench_no_optimise_flags -O0)
