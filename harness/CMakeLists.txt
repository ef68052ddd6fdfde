set(PARTICLEBENCH_WITH "" CACHE STRING "Source files that register further strategies or models")
set(generated "${CMAKE_CURRENT_BINARY_DIR}/generated")

# What a user's file sees.
add_library(particlebench_include INTERFACE)
target_include_directories(particlebench_include INTERFACE include "${generated}")
# The harness lends SoaParallel its own threads.
set(definitions PARTICLEBENCH_SIZES=${PARTICLEBENCH_SIZES} PARTICLEBENCH_NO_TBB)
target_compile_definitions(particlebench_include INTERFACE ${definitions})
target_link_libraries(particlebench_include INTERFACE
  particlebench::strategies Boost::headers benchmark::benchmark nlohmann_json::nlohmann_json)

if(WIN32)
  set(os_for_this_system os/windows/*.cpp os/not_linux/*.cpp)
elseif(APPLE)
  set(os_for_this_system os/macos/*.cpp os/posix/*.cpp os/not_linux/*.cpp)
else()
  set(os_for_this_system os/linux/*.cpp os/posix/*.cpp)
endif()

# add_plain(NAME PATTERN...)
# The code around the strategies spends its time on the libraries' headers, so it compiles as a few
# large files.
function(add_plain name)
  file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
  list(FILTER sources EXCLUDE REGEX "/(worker/main|heap_meter_library)\\.cpp$")
  add_library(particlebench_${name} OBJECT ${sources})
  target_include_directories(particlebench_${name} PRIVATE .)
  target_link_libraries(particlebench_${name} PRIVATE particlebench_include)
  target_compile_options(particlebench_${name} PRIVATE ${particlebench_plain_flags})
  set_target_properties(particlebench_${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  set(objects ${objects} $<TARGET_OBJECTS:particlebench_${name}> PARENT_SCOPE)
endfunction()

file(GLOB measured CONFIGURE_DEPENDS catalog/*.cpp)
list(FILTER measured EXCLUDE REGEX "/lookup\\.cpp$")
add_library(particlebench_catalog OBJECT ${measured})
target_include_directories(particlebench_catalog PRIVATE .)
target_link_libraries(particlebench_catalog PRIVATE
  particlebench_include particlebench_highway particlebench_optional)
target_compile_options(particlebench_catalog PRIVATE ${particlebench_measured_flags})
set_source_files_properties(catalog/by_hand.cpp PROPERTIES COMPILE_OPTIONS "${particlebench_vectorise_flags}")
set(objects $<TARGET_OBJECTS:particlebench_catalog>)

add_plain(os ${os_for_this_system} os/*.cpp)
add_plain(working core/*.cpp workload/*.cpp catalog/lookup.cpp protocol/*.cpp worker/*.cpp analysis/*.cpp)
set(worker_objects ${objects})
add_plain(conducting options/*.cpp plan/*.cpp runner/*.cpp report/*.cpp commands/*.cpp)
target_compile_options(particlebench_conducting PRIVATE ${particlebench_idle_flags})
target_link_libraries(particlebench_working PRIVATE particlebench_text)
target_link_libraries(particlebench_os PRIVATE particlebench_libuv)
target_link_libraries(particlebench_conducting PRIVATE CLI11::CLI11)

# A program with a main of its own leaves ours in the archive.
set_source_files_properties(commands/main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(WIN32)
  # libuv's header must bring in the sockets before windows.h brings in older ones.
  target_compile_definitions(particlebench_os PRIVATE WIN32_LEAN_AND_MEAN _WIN32_WINNT=0x0A00)
  # PARTICLEBENCH_RUN_FIRST must come before any other initialiser, and benchmark.h has one.
  set_source_files_properties(os/windows/cpu_check.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endif()
# In a debug build too, the probe must keep its values in registers.
if(NOT MSVC)
  set_source_files_properties(runner/probe.cpp PROPERTIES COMPILE_OPTIONS "-O2;-falign-loops=64")
endif()

if(NOT WIN32 AND NOT APPLE)
  # Preloaded by proof workers, and embedded in the program. It takes no sanitiser.
  add_library(particlebench_heap_meter MODULE os/linux/heap_meter_library.cpp os/posix/pages.cpp)
  target_include_directories(particlebench_heap_meter PRIVATE .)
  target_compile_options(particlebench_heap_meter PRIVATE -fno-builtin -fno-sanitize=all -fsized-deallocation)
  set_target_properties(particlebench_heap_meter PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}$<0:>")
  set(meter_file "${CMAKE_CURRENT_BINARY_DIR}/libparticlebench_heap_meter.so")
  set_source_files_properties(os/linux/heap_meter.cpp PROPERTIES
    COMPILE_DEFINITIONS "PARTICLEBENCH_METER_FILE=\"${meter_file}\"" OBJECT_DEPENDS "${meter_file}")
  add_dependencies(particlebench_os particlebench_heap_meter)
endif()

string(JOIN " " our_flags ${particlebench_common_flags} ${particlebench_fair_flags})
particlebench_write_facts("${generated}" "${CMAKE_CURRENT_SOURCE_DIR}" ${PROJECT_VERSION} "${our_flags}"
  ${particlebench_measured_flags})

set(presets "")
foreach(name eight quick classic sizes scale effects frame game scene)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS options/presets/${name}.json)
  file(READ options/presets/${name}.json text)
  string(APPEND presets "{\"${name}\", R\"json(${text})json\"},\n")
endforeach()
file(CONFIGURE OUTPUT generated/presets.inc CONTENT "@presets@" @ONLY)

# Everything in one archive, main included, which users link their own files with.
add_library(particlebench_harness STATIC ${objects})
add_library(particlebench::harness ALIAS particlebench_harness)
set_target_properties(particlebench_harness PROPERTIES EXPORT_NAME harness)
target_include_directories(particlebench_harness INTERFACE
  "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")
# A program with flags of its own takes only those that keep the comparison exact and fair.
set(as_built "$<NOT:$<BOOL:$<TARGET_PROPERTY:PARTICLEBENCH_OWN_FLAGS>>>")
target_compile_options(particlebench_harness INTERFACE ${particlebench_common_flags} ${particlebench_fair_flags}
  "$<${as_built}:$<INSTALL_INTERFACE:${particlebench_optimise_flags}>;${particlebench_arch_flags};${extra_flags}>")
set_target_properties(particlebench_harness PROPERTIES
  PARTICLEBENCH_OUR_FLAGS "${our_flags}" PARTICLEBENCH_VECTORISE_FLAGS "${particlebench_vectorise_flags}"
  PARTICLEBENCH_VERSION "${PROJECT_VERSION}"
  EXPORT_PROPERTIES "PARTICLEBENCH_OUR_FLAGS;PARTICLEBENCH_VECTORISE_FLAGS;PARTICLEBENCH_VERSION")
set_property(GLOBAL PROPERTY PARTICLEBENCH_HARNESS_SOURCES "${CMAKE_CURRENT_SOURCE_DIR}")
target_compile_definitions(particlebench_harness INTERFACE $<INSTALL_INTERFACE:NDEBUG> ${definitions})
target_link_options(particlebench_harness INTERFACE ${particlebench_link_flags})
set(libraries benchmark::benchmark Threads::Threads ${CMAKE_DL_LIBS} ${LIBUV_LIBRARY} ${ICU_LIBRARIES})
if(HIGHWAY_LIBRARY)
  list(APPEND libraries ${HIGHWAY_LIBRARY})
endif()
if(WIN32)
  list(APPEND libraries psapi iphlpapi userenv ws2_32 dbghelp)
endif()
if(TARGET foonathan_memory)
  list(APPEND libraries foonathan_memory)
endif()
# A user's model is compiled with every container, the optional ones included.
target_compile_definitions(particlebench_harness INTERFACE ${particlebench_optional_definitions})
target_include_directories(particlebench_harness SYSTEM INTERFACE ${particlebench_optional_includes})
target_link_libraries(particlebench_harness INTERFACE particlebench::strategies Boost::headers ${libraries})

file(CONFIGURE OUTPUT generated/no_strategies.cpp CONTENT "// main is in the harness library.\n")
particlebench_add_program_as_built(particlebench "${generated}/no_strategies.cpp" ${PARTICLEBENCH_WITH})

add_executable(particlebench-worker EXCLUDE_FROM_ALL worker/main.cpp ${PARTICLEBENCH_WITH} ${worker_objects})
particlebench_use_utf8(particlebench-worker)
set_source_files_properties(worker/main.cpp PROPERTIES COMPILE_OPTIONS "${particlebench_plain_flags}")
target_compile_options(particlebench-worker PRIVATE
  "$<$<BOOL:${PARTICLEBENCH_WITH}>:${particlebench_measured_flags}>")
target_include_directories(particlebench-worker PRIVATE .)
target_link_options(particlebench-worker PRIVATE ${particlebench_link_flags})
target_link_libraries(particlebench-worker PRIVATE particlebench_include particlebench_optional ${libraries})

set_target_properties(particlebench particlebench-worker PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}" INSTALL_RPATH_USE_LINK_PATH ON)
