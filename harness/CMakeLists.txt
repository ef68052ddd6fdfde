set(PARTICLEBENCH_WITH "" CACHE STRING "Source files that register further strategies or models")
# A program for another system cannot build what it lacks.
if(CMAKE_CROSSCOMPILING AND NOT PARTICLEBENCH_TARGET)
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

add_plain(worker core/*.cpp workload/*.cpp catalog/*.cpp protocol/*.cpp worker/*.cpp analysis/*.cpp)
add_plain(driver options/*.cpp plan/*.cpp builder/*.cpp runner/*.cpp report/*.cpp commands/*.cpp)
add_plain(os ${os_for_this_system} os/*.cpp)
target_compile_options(particlebench_driver PRIVATE ${particlebench_idle_flags})
target_link_libraries(particlebench_worker PRIVATE particlebench_text)
target_link_libraries(particlebench_os PRIVATE particlebench_libuv)
target_link_libraries(particlebench_driver PRIVATE CLI11::CLI11)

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
file(CONFIGURE OUTPUT generated/configured.hpp @ONLY CONTENT "#pragma once
#include <array>
#include <string_view>
namespace particlebench::bench {
inline constexpr std::array catalog_lines{R\"json(@text@)json\"};
inline constexpr std::string_view found_packages = \"@particlebench_packages@\";
inline constexpr const char* version = \"@PROJECT_VERSION@\";
inline constexpr const char* packed_for = \"@PARTICLEBENCH_TARGET@\";
inline constexpr const char* verified_sizes = \"@PARTICLEBENCH_SIZES@\";
inline constexpr const char* our_flags = \"@particlebench_gnu_flags@;@particlebench_clang_flags@\";
}\n")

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
  "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include;${CMAKE_CURRENT_SOURCE_DIR}/measured/include;${generated}/include>")

# These are plain paths and flags, since the program also hands them to a compiler itself.
# The harness lends SoaParallel its own threads.
set(definitions PARTICLEBENCH_NO_TBB)
get_target_property(includes Boost::headers INTERFACE_INCLUDE_DIRECTORIES)
get_target_property(libraries benchmark::benchmark LOCATION)
list(APPEND includes ${particlebench_optional_includes})
list(APPEND libraries ${LIBUV_LIBRARY} ${ICU_LIBRARIES})
if(needs_highway)
  list(APPEND includes "${HIGHWAY_INCLUDE_DIR}")
  list(APPEND libraries ${HIGHWAY_LIBRARY})
endif()
if(TARGET foonathan_memory)
  get_target_property(its_includes foonathan_memory INTERFACE_INCLUDE_DIRECTORIES)
  get_target_property(its_definitions foonathan_memory INTERFACE_COMPILE_DEFINITIONS)
  get_target_property(its_library foonathan_memory LOCATION)
  list(APPEND includes ${its_includes})
  list(APPEND definitions ${its_definitions} PARTICLEBENCH_HAS_FOONATHAN)
  list(APPEND libraries ${its_library})
endif()
foreach(list includes definitions libraries)
  list(FILTER ${list} EXCLUDE REGEX "NOTFOUND$|^(debug|optimized)$")
endforeach()
list(REMOVE_ITEM includes "" ${CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES})
foreach(library ${libraries})
  cmake_path(GET library PARENT_PATH folder)
  if(NOT WIN32 AND NOT folder IN_LIST CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES)
    list(APPEND search_flags "-Wl,-rpath,${folder}")
  endif()
endforeach()
if(PARTICLEBENCH_TARGET)
  # For scripts/package, which puts the libraries beside the program. Unlike a RUNPATH, an RPATH also
  # finds those that they need.
  cmake_path(GET LIBUV_LIBRARY PARENT_PATH folder)
  list(APPEND libraries "-Wl,-rpath-link,${folder}")
  set(search_flags -s -Wl,--disable-new-dtags,-rpath,$ORIGIN)
endif()
if(WIN32)
  set(system_libraries psapi iphlpapi userenv ws2_32 dbghelp shlwapi advapi32 user32)
else()
  # The driver's standard library, in case the flags choose another. Clang would read a plain
  # -lstdc++ as that one.
  set(standard_library ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
  list(FILTER standard_library INCLUDE REGEX "^(std)?c\\+\\+$")
  list(TRANSFORM standard_library PREPEND -Wl,-l)
  list(APPEND libraries -pthread ${standard_library})
  set(system_libraries ${CMAKE_DL_LIBS})
endif()
if(MSVC)
  list(TRANSFORM system_libraries APPEND .lib)
else()
  list(TRANSFORM system_libraries PREPEND -l)
endif()
list(APPEND libraries ${system_libraries})

# CMake refuses to export a plain path inside the checkout, which is where vcpkg installs.
target_include_directories(particlebench_harness SYSTEM INTERFACE "$<1:${includes}>")
target_compile_definitions(particlebench_harness INTERFACE ${definitions})
target_link_libraries(particlebench_harness INTERFACE particlebench::strategies ${libraries})
target_link_options(particlebench_harness INTERFACE ${particlebench_link_flags})

include(../cmake/Cases.cmake)
list(TRANSFORM definitions PREPEND -D)
separate_arguments(linker_flags NATIVE_COMMAND "${CMAKE_EXE_LINKER_FLAGS}")
if(MSVC)
  list(TRANSFORM includes PREPEND -I)
  list(PREPEND linker_flags /link)
else()
  list(TRANSFORM includes PREPEND -isystem)
endif()
list(JOIN particlebench_arch_flags " " arch_flags)

# What particlebench-add-program.cmake needs to know, here or once this is installed.
function(add_fact name)
  set_property(TARGET particlebench_harness PROPERTY PARTICLEBENCH_${name} "${ARGN}")
  set_property(TARGET particlebench_harness APPEND PROPERTY PARTICLEBENCH_FACTS ${name})
  set_property(TARGET particlebench_harness APPEND PROPERTY EXPORT_PROPERTIES PARTICLEBENCH_${name})
endfunction()
set_target_properties(particlebench_harness PROPERTIES EXPORT_NAME harness EXPORT_PROPERTIES PARTICLEBENCH_FACTS)
add_fact(CONTAINERS ${containers_for_any_model})
add_fact(MODELS ${models})
add_fact(USUAL_FLAGS "SHELL:${CMAKE_CXX_FLAGS_RELEASE} ${arch_flags} ${PARTICLEBENCH_EXTRA_FLAGS}")
add_fact(NEEDED_FLAGS ${particlebench_needed_flags} ${definitions} ${includes})
add_fact(GNU_FLAGS ${particlebench_gnu_flags})
add_fact(CLANG_FLAGS ${particlebench_clang_flags})
add_fact(NATIVE_FLAGS ${particlebench_native_flags})
add_fact(VECTORISE_FLAGS ${particlebench_vectorise_flags})
add_fact(LINK ${libraries} ${search_flags} ${linker_flags} ${particlebench_link_flags})

set(held_cases ${every_case})
list(FILTER held_cases INCLUDE REGEX "^(${PARTICLEBENCH_CASES})$")
list(REMOVE_ITEM every_case "" ${held_cases})
add_cases(particlebench_held_cases ${held_cases})
add_cases(particlebench_other_cases ${every_case})

# add_own_program(NAME CACHE_FOLDER LIBRARY INCLUDE_FOLDERS SOURCE...)
function(add_own_program name cache library includes)
  add_executable(${name} ${ARGN})
  target_compile_options(${name} PRIVATE ${particlebench_measured_flags})
  target_link_libraries(${name} PRIVATE particlebench_held_cases)
  target_link_options(${name} PRIVATE ${particlebench_extra_link_flags})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
  particlebench_make_program(${name} "${cache}" "${library}" "${includes}")
  if(PARTICLEBENCH_WITH)
    particlebench_ask(${name})
  endif()
endfunction()

add_own_program(particlebench "${PROJECT_BINARY_DIR}/cache" "" "" ${PARTICLEBENCH_WITH})
