# The program's libraries for another system, from Debian's sources and this machine's headers.
cmake_minimum_required(VERSION 3.22)
project(particlebench_libraries LANGUAGES C CXX ASM)
set(CMAKE_INSTALL_LIBDIR lib)
add_compile_options(-w)

file(GLOB benchmark "${SOURCES}/benchmark-*/")
file(GLOB libuv "${SOURCES}/libuv1-*/")
file(GLOB icu "${SOURCES}/icu-*/source")
string(REGEX REPLACE ".*/icu-([0-9]+).*" "\\1" icu_version "${icu}")

file(GLOB benchmark_sources "${benchmark}/src/*.cc")
list(FILTER benchmark_sources EXCLUDE REGEX benchmark_main)
add_library(benchmark STATIC ${benchmark_sources})
target_include_directories(benchmark PUBLIC "$<BUILD_INTERFACE:${benchmark}/include>" "$<INSTALL_INTERFACE:include>")
target_compile_definitions(benchmark PUBLIC BENCHMARK_STATIC_DEFINE PRIVATE HAVE_STD_REGEX HAVE_STEADY_CLOCK)
target_link_libraries(benchmark PUBLIC $<$<PLATFORM_ID:Windows>:shlwapi>)
set_target_properties(benchmark PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
install(TARGETS benchmark EXPORT benchmarkConfig)
install(EXPORT benchmarkConfig NAMESPACE benchmark:: DESTINATION share/benchmark)
install(DIRECTORY "${benchmark}/include/" TYPE INCLUDE)

add_subdirectory("${libuv}" libuv EXCLUDE_FROM_ALL)
add_custom_target(libuv ALL DEPENDS uv_a)
install(FILES $<TARGET_FILE:uv_a> TYPE LIB RENAME libuv.a)
install(DIRECTORY "${libuv}/include/" TYPE INCLUDE)

# Of ICU, only the detector, the converters and the character types: the whole takes ten times as long.
set(common appendable bytestream charstr cmemory cstring putil stringpiece uarrsort uchar ucln_cmn ucmndata
  ucnv ucnv2022 ucnv_bld ucnv_cb ucnv_cnv ucnv_ct ucnv_err ucnv_ext ucnv_io ucnv_lmb ucnv_u16 ucnv_u32
  ucnv_u7 ucnv_u8 ucnvbocu ucnvhz ucnvisci ucnvlat1 ucnvmbcs ucnvscsu udata udatamem udataswp uenum
  uhash uinvchar umapfile umutex unistr unistr_cnv uobject ustr_cnv ustrfmt ustring ustrtrns utf_impl
  utrace utrie2)
set(i18n csdetect csmatch csr2022 csrecog csrmbcs csrsbcs csrucode csrutf8 inputext ucln_in ucsdet)
# One of these also has functions for time zones and locales, which we never call. On macOS they
# need a header that zig lacks, and on Windows most of the rest of ICU.
file(CONFIGURE OUTPUT stand-ins/tzfile.h CONTENT "#define TZDIR \"\"\n#define TZDEFAULT \"\"\n")
foreach(part common i18n)
  list(TRANSFORM ${part} REPLACE .+ "${icu}/${part}/\\0.cpp")
  add_library(icu_${part} STATIC ${${part}})
  target_include_directories(icu_${part} PRIVATE "${icu}/common" "${PROJECT_BINARY_DIR}/stand-ins")
  string(TOUPPER ${part} upper)
  target_compile_definitions(icu_${part} PRIVATE U_${upper}_IMPLEMENTATION U_ENABLE_DYLOAD=0)
  install(DIRECTORY "${icu}/${part}/unicode" TYPE INCLUDE)
endforeach()
file(CONFIGURE OUTPUT stand-ins/never_called.c CONTENT "#include <stdlib.h>
void uloc_canonicalize_${icu_version}(void) { abort(); }
void uprv_detectWindowsTimeZone(void) { abort(); }\n")
target_sources(icu_common PRIVATE "${PROJECT_BINARY_DIR}/stand-ins/never_called.c")
install(FILES $<TARGET_FILE:icu_common> TYPE LIB RENAME libicuuc.a)
install(FILES $<TARGET_FILE:icu_i18n> TYPE LIB RENAME libicui18n.a)

set(stem icudt${icu_version}l)
set(data "${icu}/data/in/${stem}.dat")
find_program(ICUPKG icupkg REQUIRED)
find_program(GENCCODE genccode REQUIRED)
execute_process(COMMAND_ERROR_IS_FATAL ANY OUTPUT_FILE "${PROJECT_BINARY_DIR}/unwanted.lst"
  COMMAND ${ICUPKG} --list "${data}" COMMAND grep -vE "\\.cnv$|^cnvalias")
add_custom_command(OUTPUT ${stem}_dat.S
  COMMAND ${ICUPKG} --remove unwanted.lst "${data}" ${stem}.dat
  COMMAND ${GENCCODE} --assembly $<IF:$<PLATFORM_ID:Windows>,gcc-mingw64,gcc-darwin>
          --entrypoint icudt${icu_version} ${stem}.dat)
target_sources(icu_common PRIVATE ${stem}_dat.S)

# Linking the headers one by one keeps this machine's C library out of the build.
foreach(headers boost nlohmann CLI fast_float hwy plf_colony.h)
  install(CODE "file(CREATE_LINK /usr/include/${headers} \"\${CMAKE_INSTALL_PREFIX}/include/${headers}\" SYMBOLIC)")
endforeach()
set(packages Boost nlohmann_json CLI11)
set(targets Boost::headers nlohmann_json::nlohmann_json CLI11::CLI11)
foreach(package target IN ZIP_LISTS packages targets)
  file(CONFIGURE OUTPUT ${package}Config.cmake CONTENT "add_library(${target} INTERFACE IMPORTED)
set_target_properties(${target} PROPERTIES INTERFACE_INCLUDE_DIRECTORIES \"${CMAKE_INSTALL_PREFIX}/include\")\n")
  install(FILES "${PROJECT_BINARY_DIR}/${package}Config.cmake" DESTINATION share/${package})
endforeach()
file(CONFIGURE OUTPUT any-version.cmake CONTENT "set(PACKAGE_VERSION_COMPATIBLE TRUE)\n")
foreach(package benchmark nlohmann_json)
  install(FILES "${PROJECT_BINARY_DIR}/any-version.cmake" DESTINATION share/${package}
          RENAME ${package}ConfigVersion.cmake)
endforeach()

file(READ ../../scripts/particlebench/install/apt.json apt)
string(JSON libraries GET "${apt}" libraries)
string(JSON peers GET "${apt}" peers)
string(REPLACE " " ";" packages "${libraries} ${peers}")
foreach(package ${packages})
  file(REAL_PATH /usr/share/doc/${package}/copyright notice)
  install(FILES "${notice}" DESTINATION notices RENAME ${package}.txt OPTIONAL)
endforeach()
