# Two sets of flags. The measured code gets the ones under test. The code around it gets plain ones,
# so that every build makes the same workload and a fast-math build does not change the statistics.

if(CMAKE_CROSSCOMPILING)
  set(usual_arch "")
else()
  set(usual_arch native)
endif()
set(PARTICLEBENCH_ARCH "${usual_arch}" CACHE STRING "The -march of the measured code, or empty for none")
set(PARTICLEBENCH_EXTRA_FLAGS "" CACHE STRING "Further flags for the measured code, such as -O2")
set(PARTICLEBENCH_SIZES "36,64,128,256,1024" CACHE STRING "The particle sizes that verify checks and an installed program holds")
set(PARTICLEBENCH_SANITIZE "" CACHE STRING "For -fsanitize=, such as address,undefined")

if(NOT PROJECT_IS_TOP_LEVEL)
  # A game's flags, such as -fno-exceptions, are for the measured code alone.
  set(CMAKE_CXX_FLAGS "${CMAKE_CXX_FLAGS_INIT}")
  set_property(DIRECTORY PROPERTY COMPILE_OPTIONS "")
elseif(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# Each sets particlebench_NAME_flags, for these names:
#   common    what any of our code needs, such as arithmetic that is never fused
#   arch      PARTICLEBENCH_ARCH in the compiler's words, and likewise `native`
#   gnu       what keeps the luck of inlining and alignment out of a comparison, for GCC or MSVC
#   clang     the same for Clang or clang-cl
#   needed    what CMake would add by itself
#   plain     for the code around the measured code
#   idle      what the part of that which mostly waits gets besides, to compile faster
#   vectorise what soa-by-hand needs besides, if anything
#   no_optimise, link
if(MSVC)
  include(${CMAKE_CURRENT_LIST_DIR}/FlagsMsvc.cmake)
else()
  include(${CMAKE_CURRENT_LIST_DIR}/FlagsGnu.cmake)
endif()

# As one option, since CMake would drop a repeated word such as -isystem.
set(extra_flags "")
if(PARTICLEBENCH_EXTRA_FLAGS)
  set(extra_flags "SHELL:${PARTICLEBENCH_EXTRA_FLAGS}")
endif()
if(CMAKE_HOST_WIN32)
  string(REPLACE "\\" / extra_flags "${extra_flags}")
endif()
list(PREPEND particlebench_gnu_flags ${particlebench_common_flags})
list(PREPEND particlebench_clang_flags ${particlebench_common_flags})
if(CMAKE_CXX_COMPILER_ID MATCHES "^(GNU|MSVC)$")
  set(particlebench_measured_flags ${particlebench_gnu_flags} ${particlebench_arch_flags} ${extra_flags})
else()
  set(particlebench_measured_flags ${particlebench_clang_flags} ${particlebench_arch_flags} ${extra_flags})
endif()
list(PREPEND particlebench_plain_flags ${particlebench_common_flags})
if(NOT MSVC)
  set(particlebench_extra_link_flags ${extra_flags})
endif()
