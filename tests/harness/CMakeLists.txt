set(quick_to_compile $<$<NOT:$<CONFIG:Debug>>:-O1>)

# GoogleTest's main comes first, so the harness's own stays in its archive.
add_executable(harness_tests ratio_test.cpp frame_times_test.cpp size_profile_test.cpp
  spawn_stream_test.cpp warnings_test.cpp value_hash_test.cpp standings_test.cpp
  probe_test.cpp answer_test.cpp)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  target_sources(harness_tests PRIVATE counters_test.cpp linux_machine_test.cpp)
endif()
set_target_properties(harness_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(harness_tests PRIVATE ${particlebench_common_flags} ${quick_to_compile})
target_link_libraries(harness_tests PRIVATE
  GTest::gtest_main particlebench_held_cases particlebench_include)
particlebench_make_program(harness_tests "" "" "")
add_test(NAME harness_tests COMMAND harness_tests)

# The real program with strategies and models that misbehave, for the tests in tests/program.
add_own_program(particlebench-faulty "${PROJECT_BINARY_DIR}/cache" "" "" faulty_strategies.cpp)
particlebench_ask(particlebench-faulty MODELS basic:36:euler basic:36:collide)
target_include_directories(particlebench-faulty PRIVATE "${PROJECT_SOURCE_DIR}/harness")
add_own_program(particlebench-awkward "${PROJECT_BINARY_DIR}/cache" "" "" awkward_models.cpp)
particlebench_ask(particlebench-awkward CONTAINERS reference swap-vector)
set_source_files_properties(awkward_models.cpp faulty_strategies.cpp PROPERTIES
  COMPILE_OPTIONS ${quick_to_compile})
