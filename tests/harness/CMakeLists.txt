# GoogleTest's main comes first, so the harness's own stays in its archive.
add_executable(harness_tests ratio_test.cpp frame_times_test.cpp size_profile_test.cpp
  spawn_stream_test.cpp warnings_test.cpp value_hash_test.cpp standings_test.cpp
  probe_test.cpp answer_test.cpp)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  target_sources(harness_tests PRIVATE counters_test.cpp linux_machine_test.cpp)
endif()
set_target_properties(harness_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
set(quick_to_compile $<$<NOT:$<CONFIG:Debug>>:-O1>)
target_compile_options(harness_tests PRIVATE ${quick_to_compile})
target_link_libraries(harness_tests PRIVATE
  GTest::gtest_main particlebench::harness particlebench_include)
target_include_directories(harness_tests PRIVATE "${PROJECT_SOURCE_DIR}/harness")
add_test(NAME harness_tests COMMAND harness_tests)

# The real program with strategies and models that misbehave, for the tests in tests/program.
particlebench_add_program_as_built(particlebench-faulty faulty_strategies.cpp)
particlebench_add_program_as_built(particlebench-awkward awkward_models.cpp)
set_source_files_properties(awkward_models.cpp faulty_strategies.cpp PROPERTIES
  COMPILE_OPTIONS ${quick_to_compile})
target_include_directories(particlebench-faulty PRIVATE "${PROJECT_SOURCE_DIR}/harness")
set_target_properties(particlebench-faulty particlebench-awkward PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
