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
if(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # GCC spills AVX registers as if the stack were aligned for them, and on Windows it is not.
  list(APPEND particlebench_common_flags -Wa,-muse-unaligned-vector-move)
endif()

set(particlebench_arch_flags "")
if(APPLE AND PARTICLEBENCH_ARCH STREQUAL "native" AND CMAKE_SYSTEM_PROCESSOR STREQUAL "arm64")
  set(particlebench_arch_flags -mcpu=native)
elseif(PARTICLEBENCH_ARCH)
  set(particlebench_arch_flags -march=${PARTICLEBENCH_ARCH})
endif()

# Where a loop happens to fall can move its time by tens of percent, which no strategy should be
# blamed for. GCC also stops inlining once a whole file has grown by 40%.
set(particlebench_fair_flags -falign-functions=64)
set(branch_flag -mbranches-within-32B-boundaries)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  list(APPEND particlebench_fair_flags --param=inline-unit-growth=10000)
  set(branch_flag -Wa,${branch_flag})
endif()
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  list(APPEND particlebench_fair_flags ${branch_flag})
endif()

set(particlebench_plain_flags -fno-fast-math)
if(NOT CMAKE_BUILD_TYPE STREQUAL "Debug")
  list(APPEND particlebench_plain_flags -O1)
  set(particlebench_idle_flags -Og)
endif()
set(particlebench_vectorise_flags -O3 -fno-math-errno -fno-trapping-math)
set(particlebench_no_optimise_flags -O0)
