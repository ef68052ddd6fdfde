# particlebench_add_program(NAME SOURCE...)
# The particlebench program, plus the models, containers and allocators that the sources register.
# They are compiled with the same flags as the built-in ones, so that the comparison is fair.
function(particlebench_add_program name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE particlebench::harness)
  particlebench_use_utf8(${name})
endfunction()

# On Windows, only a manifest makes a program's arguments and paths UTF-8.
function(particlebench_use_utf8 target)
  set(manifest "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/particlebench.manifest")
  if(MSVC)
    target_sources(${target} PRIVATE "${manifest}")
  elseif(WIN32)
    file(CONFIGURE OUTPUT manifest.rc CONTENT "1 24 \"${manifest}\"\n")
    target_sources(${target} PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/manifest.rc")
  endif()
endfunction()
