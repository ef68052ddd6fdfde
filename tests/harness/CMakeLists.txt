# GoogleTest's main comes first, so the harness's own stays in its archive.
add_executable(harness_tests ratio_test.cpp frame_times_test.cpp size_profile_test.cpp
  spawn_stream_test.cpp counters_test.cpp warnings_test.cpp value_hash_test.cpp standings_test.cpp
  host_test.cpp recommendation_test.cpp)
target_compile_options(harness_tests PRIVATE -O1)
target_link_libraries(harness_tests PRIVATE
  GTest::gtest_main particlebench::harness particlebench_include)
target_include_directories(harness_tests PRIVATE "${PROJECT_SOURCE_DIR}/harness")
add_test(NAME harness_tests COMMAND harness_tests)

# The real program with strategies and models that misbehave, for the tests in tests/program.
particlebench_add_program(particlebench-faulty faulty_strategies.cpp)
particlebench_add_program(particlebench-awkward awkward_models.cpp)
set_source_files_properties(awkward_models.cpp PROPERTIES COMPILE_OPTIONS -O1)
set_target_properties(particlebench-faulty particlebench-awkward PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
