# Header-only, with no dependencies and no flags but the language standard.
add_library(particlebench_strategies INTERFACE)
add_library(particlebench::strategies ALIAS particlebench_strategies)
set_target_properties(particlebench_strategies PROPERTIES EXPORT_NAME strategies)
target_compile_features(particlebench_strategies INTERFACE cxx_std_20)
target_include_directories(particlebench_strategies INTERFACE
  "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>"
  "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
