# Unoptimised, since the suites instantiate every container on every particle type.
add_library(library_test_base INTERFACE)
target_include_directories(library_test_base INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}")
target_compile_options(library_test_base INTERFACE -O0 -UNDEBUG -ffp-contract=off)
target_link_libraries(library_test_base INTERFACE
  particlebench::strategies GTest::gtest_main Threads::Threads)

add_library(library_test_checked INTERFACE)
target_link_libraries(library_test_checked INTERFACE library_test_base)
if(NOT CMAKE_CROSSCOMPILING)
  set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
  target_compile_options(library_test_checked INTERFACE ${sanitizers})
  target_link_options(library_test_checked INTERFACE ${sanitizers})
  set(host_flags -march=native)
endif()

set(skip_return_code 77)

function(add_library_test name)
  add_executable(${name} ${ARGN})
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE ${skip_return_code} TIMEOUT 300)
endfunction()

# The test bodies, compiled once for all instruction sets.
add_library(container_suite OBJECT
  containers/conformance_test.cpp
  containers/lockstep.cpp
  containers/simd_test.cpp
  containers/workload.cpp)
target_link_libraries(container_suite PUBLIC library_test_checked)
# The model does half of all the work.
set_source_files_properties(containers/workload.cpp PROPERTIES COMPILE_OPTIONS -O1)

# The suite on the SIMD containers. FLAGS must select one of the `intended` targets.
function(add_container_test name intended)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "FLAGS;SOURCES")
  add_library_test(${name} containers/simd_subjects.cpp ${arg_SOURCES})
  target_compile_options(${name} PRIVATE ${arg_FLAGS})
  target_compile_definitions(${name} PRIVATE INTENDED_SIMD_TARGET="${intended}")
  target_link_libraries(${name} PRIVATE container_suite particlebench_highway)
endfunction()

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(x86 TRUE)
  set(host_target "SSSE3,SSE4,AVX2,AVX3,AVX3_DL,AVX3_ZEN4,AVX3_SPR,AVX10_2")
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  set(host_target "NEON,NEON_WITHOUT_AES,NEON_BF16")
else()
  set(host_target "EMU128,SCALAR,PPC8,PPC9,PPC10,Z14,Z15")
endif()

add_container_test(container_tests "${host_target}" FLAGS ${host_flags} SOURCES
  containers/allocator_list_subjects.cpp
  containers/plain_subjects.cpp
  containers/slot_map_test.cpp)
target_link_libraries(container_tests PRIVATE particlebench_optional)

add_library_test(allocator_tests
  allocators/bin_allocator_test.cpp
  allocators/checking_upstream.cpp
  allocators/conformance_test.cpp
  allocators/first_fit_test.cpp
  allocators/guard_pool_test.cpp
  allocators/object_pool_test.cpp
  allocators/size_class_test.cpp
  allocators/subjects.cpp)
target_link_libraries(allocator_tests PRIVATE library_test_checked)

if(CMAKE_CROSSCOMPILING)
  return()
endif()

add_container_test(container_tests_portable EMU128,SCALAR FLAGS -DHWY_COMPILE_ONLY_EMU128)
if(x86)
  add_container_test(container_tests_sse4 SSE4 FLAGS -march=x86-64-v2)
  add_container_test(container_tests_avx2 AVX2 FLAGS -march=x86-64-v3)
  add_library(skip_without_avx2 OBJECT containers/skip_without_avx2.cpp)
  target_compile_definitions(skip_without_avx2 PRIVATE SKIP_RETURN_CODE=${skip_return_code})
  target_link_libraries(container_tests_avx2 PRIVATE skip_without_avx2)
endif()

add_library_test(thread_tests
  allocators/checking_upstream.cpp
  threads/double_buffer_test.cpp
  threads/size_class_concurrent_test.cpp)
target_compile_options(thread_tests PRIVATE -fsanitize=thread)
target_link_options(thread_tests PRIVATE -fsanitize=thread)
target_link_libraries(thread_tests PRIVATE library_test_base)
