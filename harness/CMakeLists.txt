set(PARTICLEBENCH_WITH "" CACHE STRING "Source files that register further strategies")

add_library(particlebench_harness_headers INTERFACE)
target_include_directories(particlebench_harness_headers INTERFACE . include)
target_link_libraries(particlebench_harness_headers INTERFACE
  particlebench::strategies Boost::headers benchmark::benchmark nlohmann_json::nlohmann_json)

# Preloaded by proof workers, and embedded in the program. It takes no sanitiser.
add_library(particlebench_heap_meter MODULE os/heap_meter_library.cpp)
target_include_directories(particlebench_heap_meter PRIVATE .)
target_compile_options(particlebench_heap_meter PRIVATE -fno-builtin -fno-sanitize=all -fsized-deallocation)
set_target_properties(particlebench_heap_meter PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}$<0:>")
set(meter_file "${CMAKE_CURRENT_BINARY_DIR}/libparticlebench_heap_meter.so")
set_source_files_properties(os/heap_meter.cpp PROPERTIES
  COMPILE_DEFINITIONS "PARTICLEBENCH_METER_FILE=\"${meter_file}\"" OBJECT_DEPENDS "${meter_file}")

# The measured code.
add_library(particlebench_catalog OBJECT
  catalog/game_lists.cpp catalog/soa_containers.cpp catalog/dense_containers.cpp
  catalog/peer_containers.cpp catalog/parallel_containers.cpp catalog/references.cpp
  catalog/pooled_lists.cpp catalog/lists.cpp catalog/arrays.cpp catalog/allocators.cpp
  catalog/build_info.cpp)
target_compile_options(particlebench_catalog PRIVATE ${particlebench_measured_flags})
target_compile_definitions(particlebench_catalog PRIVATE PARTICLEBENCH_SIZES=${PARTICLEBENCH_SIZES})
target_link_libraries(particlebench_catalog PRIVATE
  particlebench_harness_headers particlebench_highway particlebench_optional)

string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
list(JOIN particlebench_measured_flags " " real_flags)
string(STRIP "${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${build_type}} ${real_flags}" real_flags)
string(REPLACE "GNU" "GCC" compiler "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}")
configure_file(catalog/build_facts.hpp.in generated/build_facts.hpp ESCAPE_QUOTES)
target_include_directories(particlebench_catalog PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/generated")

# What a worker needs.
add_library(particlebench_worker_code OBJECT
  catalog/lookup.cpp
  measure/allocator_subject.cpp measure/footprint.cpp measure/particle_subject.cpp
  measure/protocol.cpp measure/thread_team.cpp measure/timing.cpp measure/worker.cpp
  os/counters.cpp os/cpu_check.cpp os/files.cpp os/heap_meter.cpp os/machine.cpp os/process.cpp
  os/system_memory.cpp
  support/csv_reader.cpp support/text.cpp support/text_file.cpp
  workload/allocation_patterns.cpp workload/disturbance.cpp workload/size_profile.cpp
  workload/spawn_stream.cpp workload/trace.cpp workload/workload.cpp)
add_dependencies(particlebench_worker_code particlebench_heap_meter)

# What the process that the user starts needs besides.
add_library(particlebench_runner_code OBJECT
  commands/gbench_command.cpp commands/list_command.cpp commands/sweep_command.cpp
  commands/tune_command.cpp commands/verify_command.cpp
  measure/cell_runner.cpp measure/judge.cpp measure/worker_handle.cpp
  options/command_line.cpp options/settings.cpp options/sweep.cpp options/values.cpp
  plan/cells.cpp plan/plan.cpp
  report/cell_view.cpp report/csv.cpp report/progress.cpp report/result_store.cpp
  report/summarise.cpp report/tables.cpp report/text_table.cpp report/verdict.cpp
  report/warnings.cpp
  statistics/frame_times.cpp statistics/ratio.cpp
  support/json_file.cpp
  workload/builtin_workloads.cpp workload/workload_file.cpp
  main.cpp)
target_link_libraries(particlebench_runner_code PRIVATE CLI11::CLI11)

set(presets "")
foreach(name quick classic sizes scale effects)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS options/presets/${name}.json)
  file(READ options/presets/${name}.json text)
  string(APPEND presets "{\"${name}\", R\"json(${text})json\"},\n")
endforeach()
file(CONFIGURE OUTPUT generated/presets.inc CONTENT "@presets@" @ONLY)
target_include_directories(particlebench_runner_code PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/generated")

foreach(code particlebench_worker_code particlebench_runner_code)
  target_compile_options(${code} PRIVATE ${particlebench_plain_flags})
  target_link_libraries(${code} PRIVATE particlebench_harness_headers)
endforeach()

# Everything in one archive, main included, which users link their own strategies with.
add_library(particlebench_harness STATIC
  $<TARGET_OBJECTS:particlebench_catalog> $<TARGET_OBJECTS:particlebench_worker_code>
  $<TARGET_OBJECTS:particlebench_runner_code>)
add_library(particlebench::harness ALIAS particlebench_harness)
set_target_properties(particlebench_harness PROPERTIES EXPORT_NAME harness)
target_include_directories(particlebench_harness INTERFACE
  "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")
target_compile_options(particlebench_harness INTERFACE
  $<INSTALL_INTERFACE:-O3> ${particlebench_measured_flags})
target_compile_definitions(particlebench_harness INTERFACE
  $<INSTALL_INTERFACE:NDEBUG> PARTICLEBENCH_SIZES=${PARTICLEBENCH_SIZES})
target_link_options(particlebench_harness INTERFACE ${particlebench_link_flags})
set(libraries benchmark::benchmark Threads::Threads ${CMAKE_DL_LIBS} ${HIGHWAY_LIBRARY})
foreach(optional TBB::tbb foonathan_memory)
  if(TARGET ${optional})
    list(APPEND libraries ${optional})
  endif()
endforeach()
target_link_libraries(particlebench_harness INTERFACE particlebench::strategies ${libraries})

file(CONFIGURE OUTPUT generated/no_strategies.cpp CONTENT "// main is in the harness library.\n")
particlebench_add_program(particlebench
  "${CMAKE_CURRENT_BINARY_DIR}/generated/no_strategies.cpp" ${PARTICLEBENCH_WITH})

add_library(particlebench_worker_main OBJECT EXCLUDE_FROM_ALL worker_main.cpp)
target_compile_options(particlebench_worker_main PRIVATE ${particlebench_plain_flags})
target_link_libraries(particlebench_worker_main PRIVATE particlebench_harness_headers)
add_executable(particlebench-worker EXCLUDE_FROM_ALL ${PARTICLEBENCH_WITH}
  $<TARGET_OBJECTS:particlebench_worker_main> $<TARGET_OBJECTS:particlebench_catalog>
  $<TARGET_OBJECTS:particlebench_worker_code>)
target_compile_options(particlebench-worker PRIVATE ${particlebench_measured_flags})
target_compile_definitions(particlebench-worker PRIVATE PARTICLEBENCH_SIZES=${PARTICLEBENCH_SIZES})
target_link_options(particlebench-worker PRIVATE ${particlebench_link_flags})
target_link_libraries(particlebench-worker PRIVATE particlebench_harness_headers ${libraries})

set_target_properties(particlebench particlebench-worker PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}" INSTALL_RPATH_USE_LINK_PATH ON)
