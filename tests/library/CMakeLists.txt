option(PARTICLEBENCH_TEST_ALL_TARGETS "Test every SIMD target, not only this CPU's and the plainest")
include(CMakeDependentOption)
cmake_dependent_option(PARTICLEBENCH_TEST_SANITIZERS "Run the library's tests under sanitisers" ON
  "NOT CMAKE_CROSSCOMPILING;NOT WIN32" OFF)

# Unoptimised by default, since the suites instantiate every container on every particle type.
add_library(library_test_base INTERFACE)
target_include_directories(library_test_base INTERFACE
  "${CMAKE_CURRENT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/harness/include")
target_compile_options(library_test_base INTERFACE -UNDEBUG ${particlebench_common_flags}
  "$<IF:$<BOOL:$<TARGET_PROPERTY:TEST_OPTIMISE>>,$<TARGET_PROPERTY:TEST_OPTIMISE>,${particlebench_no_optimise_flags}>")
target_link_options(library_test_base INTERFACE ${particlebench_link_flags})
target_link_libraries(library_test_base INTERFACE
  particlebench::strategies particlebench_tbb GTest::gtest_main Threads::Threads)

add_library(library_test_checked INTERFACE)
target_link_libraries(library_test_checked INTERFACE library_test_base)
# They compare with a plain loop for themselves, so the check of packs would only add time.
target_compile_definitions(library_test_checked INTERFACE PARTICLEBENCH_NO_FORCED_INLINE PARTICLEBENCH_CHECK=0)
if(PARTICLEBENCH_TEST_SANITIZERS)
  set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
  target_compile_options(library_test_checked INTERFACE ${sanitizers})
  target_link_options(library_test_checked INTERFACE ${sanitizers})
endif()
set(host_flags ${particlebench_arch_flags})

set(skip_return_code 77)

# Most of a small file's time goes on GoogleTest's headers, so a program's files compile as one.
function(compile_as_one target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
endfunction()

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
  containers/slot_map_test.cpp
  containers/workload.cpp)
target_link_libraries(container_suite PUBLIC library_test_checked)
compile_as_one(container_suite)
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

# The differential test on the SIMD containers alone. Some of these are optimised, since an
# optimiser is what turns an aliasing mistake into a wrong result.
function(add_kernel_test name optimise)
  add_library_test(${name} game/differential_test.cpp)
  set_target_properties(${name} PROPERTIES TEST_OPTIMISE ${optimise})
  target_compile_options(${name} PRIVATE ${ARGN})
  target_compile_definitions(${name} PRIVATE SIMD_CONTAINERS_ONLY)
  target_link_libraries(${name} PRIVATE
    library_test_base particlebench_highway particlebench_optional)
endfunction()

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(x86 TRUE)
  set(host_target "SSE2,SSSE3,SSE4,AVX2,AVX3")
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  set(host_target "NEON")
else()
  set(host_target "EMU128,SCALAR,PPC8,PPC9,PPC10,Z14,Z15")
endif()

add_container_test(container_tests "${host_target}" FLAGS ${host_flags} SOURCES
  containers/allocator_list_subjects.cpp
  containers/plain_subjects.cpp)
target_link_libraries(container_tests PRIVATE particlebench_optional)

add_library_test(allocator_tests
  allocators/bin_allocator_test.cpp
  allocators/checking_upstream.cpp
  allocators/conformance_test.cpp
  allocators/first_fit_test.cpp
  allocators/frame_arena_test.cpp
  allocators/guard_pool_test.cpp
  allocators/object_pool_test.cpp
  allocators/size_class_test.cpp
  allocators/subjects.cpp)
target_link_libraries(allocator_tests PRIVATE library_test_checked)
compile_as_one(allocator_tests)

add_kernel_test(kernel_tests_plain -O2)

# `count` random structs or kernels, from the seed `first`.
find_package(Python3 REQUIRED COMPONENTS Interpreter)
function(add_generated_test name script first count optimise)
  set(generator "${CMAKE_CURRENT_SOURCE_DIR}/generated/${script}")
  add_custom_command(OUTPUT ${name}.cpp DEPENDS "${generator}"
    COMMAND "${Python3_EXECUTABLE}" "${generator}" ${first} ${count} ${name}.cpp)
  add_library_test(${name} "${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp")
  set_target_properties(${name} PROPERTIES TEST_OPTIMISE ${optimise})
  target_compile_options(${name} PRIVATE ${ARGN})
  target_link_libraries(${name} PRIVATE library_test_base particlebench_highway)
endfunction()

add_generated_test(generated_tests generate.py 1 7 -O2)
add_generated_test(generated_kernels generate_kernels.py 0 28 -O2)

# A program of its own, since it replaces operator new.
add_library_test(game_tests
  allocators/checking_upstream.cpp
  game/curve_test.cpp
  game/differential_test.cpp
  game/emitters_memory_test.cpp
  game/emitters_test.cpp
  game/empty_lanes_test.cpp
  game/failing_heap.cpp
  game/free_functions_test.cpp
  game/in_place_test.cpp
  game/math_test.cpp
  game/members_test.cpp
  game/pool_test.cpp
  game/sort_test.cpp)
compile_as_one(game_tests)
set_source_files_properties(game/differential_test.cpp game/failing_heap.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_compile_options(game_tests PRIVATE ${host_flags})
target_link_libraries(game_tests PRIVATE
  library_test_checked particlebench_highway particlebench_optional)

if(PARTICLEBENCH_TEST_ALL_TARGETS)
  add_generated_test(generated_tests_checked generate.py 8 16 -O0 ${host_flags} -DPARTICLEBENCH_NO_FORCED_INLINE)
  add_generated_test(generated_tests_of_checked_kernels generate_kernels.py 28 14 -O0 ${host_flags} -DPARTICLEBENCH_NO_FORCED_INLINE)
  add_container_test(container_tests_portable EMU128,SCALAR FLAGS -DHWY_COMPILE_ONLY_EMU128)
  add_kernel_test(kernel_tests_portable -O0 -DHWY_COMPILE_ONLY_EMU128)
  add_kernel_test(kernel_tests_highway -O0 -DPARTICLEBENCH_USE_HIGHWAY ${host_flags})
endif()
if(PARTICLEBENCH_TEST_ALL_TARGETS AND x86)
  add_container_test(container_tests_sse2 SSE2 FLAGS -march=x86-64)
  add_kernel_test(kernel_tests_sse4 -O0 -march=x86-64-v2)
  add_kernel_test(kernel_tests_avx2 -O3 -mavx2)
  add_kernel_test(kernel_tests_avx512 -O0 -march=x86-64-v4)
  foreach(feature avx2 avx512)
    add_library(skip_without_${feature} OBJECT containers/skip_on_older_cpu.cpp)
    string(REPLACE 512 512vl needed ${feature})
    target_compile_definitions(skip_without_${feature} PRIVATE
      SKIP_RETURN_CODE=${skip_return_code} NEEDED_FEATURE="${needed}")
    target_link_libraries(kernel_tests_${feature} PRIVATE skip_without_${feature})
  endforeach()
endif()

add_library_test(thread_tests
  allocators/checking_upstream.cpp
  threads/double_buffer_test.cpp
  threads/jobs_test.cpp
  threads/size_class_concurrent_test.cpp)
if(PARTICLEBENCH_TEST_SANITIZERS)
  target_compile_options(thread_tests PRIVATE -fsanitize=thread)
  target_link_options(thread_tests PRIVATE -fsanitize=thread)
endif()
target_compile_definitions(thread_tests PRIVATE PARTICLEBENCH_NO_FORCED_INLINE)
target_link_libraries(thread_tests PRIVATE library_test_base particlebench_highway)
compile_as_one(thread_tests)
