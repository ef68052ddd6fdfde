# particlebench_add_program(NAME SOURCE...)
# The particlebench program, plus the models, containers and allocators that the sources register.
# They are compiled with the same flags as the built-in ones, so that the comparison is fair.
function(particlebench_add_program name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE particlebench::harness)
endfunction()
