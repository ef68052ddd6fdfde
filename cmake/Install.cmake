include(CMakePackageConfigHelpers)

set(package_dir "${CMAKE_INSTALL_DATADIR}/cmake/particlebench")
install(DIRECTORY strategies/include/ TYPE INCLUDE)
install(TARGETS particlebench_strategies EXPORT particlebench-strategies)
install(EXPORT particlebench-strategies NAMESPACE particlebench:: DESTINATION "${package_dir}")
configure_package_config_file(cmake/particlebench-config.cmake.in particlebench-config.cmake
  INSTALL_DESTINATION "${package_dir}")
write_basic_package_version_file(particlebench-config-version.cmake
  COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
install(FILES "${PROJECT_BINARY_DIR}/particlebench-config.cmake"
              "${PROJECT_BINARY_DIR}/particlebench-config-version.cmake" DESTINATION "${package_dir}")

if(NOT PARTICLEBENCH_HARNESS)
  return()
endif()

install(TARGETS particlebench)
install(DIRECTORY harness/include/ TYPE INCLUDE)
install(TARGETS particlebench_harness EXPORT particlebench-harness)
install(EXPORT particlebench-harness NAMESPACE particlebench:: DESTINATION "${package_dir}")
install(FILES cmake/particlebench-add-program.cmake DESTINATION "${package_dir}")
install(FILES README.md LICENSE TYPE DOC)
install(DIRECTORY docs examples results TYPE DOC PATTERN local EXCLUDE PATTERN __pycache__ EXCLUDE)

set(scripts_dir "${CMAKE_INSTALL_DATADIR}/particlebench")
install(DIRECTORY scripts/particlebench DESTINATION "${scripts_dir}" PATTERN __pycache__ EXCLUDE)
install(FILES scripts/lib/python.sh DESTINATION "${scripts_dir}/lib")
foreach(script plot compare compare-compilers import-effect import-heaptrack)
  install(PROGRAMS scripts/${script} DESTINATION "${scripts_dir}")
  file(RELATIVE_PATH target "${CMAKE_INSTALL_FULL_BINDIR}"
       "${CMAKE_INSTALL_FULL_DATADIR}/particlebench/${script}")
  file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/links")
  file(CREATE_LINK "${target}" "${PROJECT_BINARY_DIR}/links/particlebench-${script}" SYMBOLIC)
  install(FILES "${PROJECT_BINARY_DIR}/links/particlebench-${script}" TYPE BIN)
endforeach()
# compare-compilers builds from these.
install(FILES CMakeLists.txt DESTINATION "${scripts_dir}/source")
install(DIRECTORY cmake harness strategies DESTINATION "${scripts_dir}/source")

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_FILE_NAME "particlebench-${PROJECT_VERSION}-${PARTICLEBENCH_ARCH}")
set(CPACK_PACKAGE_CONTACT "The particlebench contributors")
set(CPACK_PACKAGE_DESCRIPTION "Built for -march=${PARTICLEBENCH_ARCH}.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "python3, python3-matplotlib, python3-pandas, python3-yaml")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libmimalloc-dev, libjemalloc2, libtcmalloc-minimal4")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "g++, cmake, ninja-build, libbenchmark-dev, libboost-dev, \
nlohmann-json3-dev, libcli11-dev, libhwy-dev, libuv1-dev, libicu-dev, libtbb-dev, libfoonathan-memory-dev")
set(CPACK_SOURCE_GENERATOR "")
include(CPack)
