set(PARTICLEBENCH_WITH "" CACHE STRING "Source files that register further strategies or models")
# A program for another system cannot build what it lacks.
if(CMAKE_CROSSCOMPILING)
  set(usual_cases ".*")
endif()
set(PARTICLEBENCH_CASES "${usual_cases}" CACHE STRING "A regular expression for the cases that the program holds")
set(generated "${CMAKE_CURRENT_BINARY_DIR}/generated")

# What the driver sees.
add_library(particlebench_include INTERFACE)
target_include_directories(particlebench_include INTERFACE . include "${generated}")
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
  list(FILTER sources EXCLUDE REGEX "/heap_meter_library\\.cpp$")
  add_library(particlebench_${name} OBJECT ${sources})
  target_link_libraries(particlebench_${name} PRIVATE particlebench_include)
  target_compile_options(particlebench_${name} PRIVATE ${particlebench_plain_flags})
  set_target_properties(particlebench_${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  set(objects ${objects} $<TARGET_OBJECTS:particlebench_${name}> PARENT_SCOPE)
endfunction()

add_plain(working core/*.cpp workload/*.cpp catalog/*.cpp protocol/*.cpp worker/*.cpp analysis/*.cpp)
add_plain(conducting options/*.cpp plan/*.cpp builder/*.cpp runner/*.cpp report/*.cpp commands/*.cpp)
add_plain(os ${os_for_this_system} os/*.cpp)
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

# A line at a time, since MSVC limits the length of a string.
file(READ catalog/catalog.json text)
string(REPLACE "\n" ")json\",\nR\"json(" text "${text}")
file(CONFIGURE OUTPUT generated/catalog_text.hpp @ONLY CONTENT "#pragma once
#include <array>
#include <string_view>
inline constexpr std::array catalog_lines{R\"json(@text@)json\"};
inline constexpr std::string_view found_packages = \"@particlebench_packages@\";\n")

set(presets "")
foreach(name eight quick classic sizes scale effects frame game scene)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS options/presets/${name}.json)
  file(READ options/presets/${name}.json text)
  string(APPEND presets "{\"${name}\", R\"json(${text})json\"},\n")
endforeach()
file(CONFIGURE OUTPUT generated/presets.inc CONTENT "@presets@" @ONLY)

# The driver, main included. A program is this, its facts, and some cases.
add_library(particlebench_harness STATIC ${objects})
add_library(particlebench::harness ALIAS particlebench_harness)
target_include_directories(particlebench_harness INTERFACE
  "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include;${CMAKE_CURRENT_SOURCE_DIR}/measured/include>")
# The harness lends SoaParallel its own threads.
target_compile_definitions(particlebench_harness INTERFACE PARTICLEBENCH_NO_TBB)
target_link_libraries(particlebench_harness INTERFACE particlebench::strategies
  $<LINK_ONLY:benchmark::benchmark> Threads::Threads ${CMAKE_DL_LIBS} ${LIBUV_LIBRARY} ${ICU_LIBRARIES}
  "$<$<PLATFORM_ID:Windows>:psapi;iphlpapi;userenv;ws2_32;dbghelp>")
get_property(includes TARGET Boost::headers PROPERTY INTERFACE_INCLUDE_DIRECTORIES)
if(needs_highway)
  list(APPEND includes "${HIGHWAY_INCLUDE_DIR}")
  target_link_libraries(particlebench_harness INTERFACE "$<$<BOOL:${HIGHWAY_LIBRARY}>:${HIGHWAY_LIBRARY}>")
endif()
target_include_directories(particlebench_harness SYSTEM INTERFACE
  "$<1:${includes}>" ${particlebench_optional_includes})
if(TARGET foonathan_memory)
  target_compile_definitions(particlebench_harness INTERFACE PARTICLEBENCH_HAS_FOONATHAN)
  target_link_libraries(particlebench_harness INTERFACE foonathan_memory)
endif()
set(link_flags ${particlebench_link_flags})
list(FILTER link_flags EXCLUDE REGEX ^SHELL:)
target_link_options(particlebench_harness INTERFACE ${link_flags})

string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
set(built_flags "SHELL:${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${build_type}}" ${particlebench_measured_flags})
set(facts VERSION PACKAGES SIZES OUR_FLAGS BUILT_FLAGS VECTORISE_FLAGS)
list(TRANSFORM facts PREPEND PARTICLEBENCH_)
set_target_properties(particlebench_harness PROPERTIES EXPORT_NAME harness EXPORT_PROPERTIES "${facts}"
  PARTICLEBENCH_VERSION ${PROJECT_VERSION} PARTICLEBENCH_PACKAGES "${particlebench_packages}"
  PARTICLEBENCH_SIZES "${PARTICLEBENCH_SIZES}" PARTICLEBENCH_OUR_FLAGS "${particlebench_our_flags}"
  PARTICLEBENCH_BUILT_FLAGS "${built_flags}" PARTICLEBENCH_VECTORISE_FLAGS "${particlebench_vectorise_flags}")

# The package from which the program builds the cases that it lacks.
set(package "${PROJECT_BINARY_DIR}/worker-project")
set_property(GLOBAL PROPERTY PARTICLEBENCH_PACKAGE "${package}")
set_property(GLOBAL PROPERTY PARTICLEBENCH_ROOT "${PROJECT_SOURCE_DIR}")
set(root "${PROJECT_SOURCE_DIR}")
configure_package_config_file(../cmake/particlebench-config.cmake.in "${package}/particlebench-config.cmake"
  INSTALL_DESTINATION .)
export(TARGETS particlebench_strategies NAMESPACE particlebench:: FILE "${package}/particlebench-strategies.cmake")
export(TARGETS particlebench_harness NAMESPACE particlebench:: FILE "${package}/particlebench-harness.cmake")
set(standard_library ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
list(FILTER standard_library INCLUDE REGEX "^(std)?c\\+\\+$")
# Clang would read a plain -lstdc++ as whichever library the flags choose.
list(TRANSFORM standard_library PREPEND -Wl,-l)
configure_file(../cmake/worker-project.cmake.in "${package}/CMakeLists.txt" @ONLY)

function(add_case_library name pattern)
  add_library(${name} STATIC EXCLUDE_FROM_ALL)
  target_link_libraries(${name} INTERFACE particlebench::harness)
  set_target_properties(${name} PROPERTIES LINKER_LANGUAGE CXX)
  particlebench_matching_cases(cases "${pattern}")
  particlebench_add_cases(${name} ${cases})
endfunction()

add_case_library(particlebench_held_cases "${PARTICLEBENCH_CASES}")
add_case_library(particlebench_cases ".*")
add_library(particlebench::cases ALIAS particlebench_cases)
set_target_properties(particlebench_cases PROPERTIES EXPORT_NAME cases)

# add_own_program(NAME CASES_LIBRARY PACKAGE_FOLDER CACHE_FOLDER SOURCE...)
function(add_own_program name cases package cache)
  particlebench_add_executable(${name} ${ARGN})
  particlebench_measure(${name})
  particlebench_add_facts(${name} "${particlebench_shown_flags}" "${particlebench_our_flags}" "${package}" "${cache}")
  target_link_libraries(${name} PRIVATE ${cases})
  target_link_options(${name} PRIVATE ${particlebench_link_flags})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
endfunction()

add_own_program(particlebench particlebench_held_cases "${package}" "${PROJECT_BINARY_DIR}/cache" ${PARTICLEBENCH_WITH})
if(PARTICLEBENCH_WITH)
  particlebench_ask_for_all(particlebench)
endif()
