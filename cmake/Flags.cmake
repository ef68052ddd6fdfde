# Two sets of flags. The measured code gets the ones under test. The code around it gets plain ones,
# so that every build makes the same workload and a fast-math build does not change the statistics.

set(PARTICLEBENCH_ARCH native CACHE STRING "The -march of the measured code, or empty for none")
set(PARTICLEBENCH_EXTRA_FLAGS "" CACHE STRING "Further flags for the measured code, such as -O2")
set(PARTICLEBENCH_SIZES "36,64,128,256,1024" CACHE STRING "Particle sizes to build")
set(PARTICLEBENCH_SANITIZE "" CACHE STRING "For -fsanitize=, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES AND PROJECT_IS_TOP_LEVEL)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# Designated initialisers leave members out on purpose.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers)

# Compilers fuse multiply-adds differently, and checksums must agree between them.
set(particlebench_common_flags -ffp-contract=off)
set(particlebench_link_flags "")
if(PARTICLEBENCH_SANITIZE)
  set(particlebench_link_flags -fsanitize=${PARTICLEBENCH_SANITIZE})
  list(APPEND particlebench_common_flags ${particlebench_link_flags} -fno-sanitize-recover=all)
endif()

set(particlebench_measured_flags ${particlebench_common_flags})
if(PARTICLEBENCH_ARCH)
  list(APPEND particlebench_measured_flags -march=${PARTICLEBENCH_ARCH})
endif()
# Where a loop happens to fall can move its time by tens of percent, which no strategy should be
# blamed for.
list(APPEND particlebench_measured_flags -falign-functions=64)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    list(APPEND particlebench_measured_flags -Wa,-mbranches-within-32B-boundaries)
  else()
    list(APPEND particlebench_measured_flags -mbranches-within-32B-boundaries)
  endif()
endif()
separate_arguments(extra_flags UNIX_COMMAND "${PARTICLEBENCH_EXTRA_FLAGS}")
list(APPEND particlebench_measured_flags ${extra_flags})
list(APPEND particlebench_link_flags ${extra_flags})

set(particlebench_plain_flags ${particlebench_common_flags} -fno-fast-math)
if(NOT CMAKE_BUILD_TYPE STREQUAL "Debug")
  list(APPEND particlebench_plain_flags -O1)
endif()
