# This builds the program with your model in it.
cmake_minimum_required(VERSION 3.22)
project(own_model CXX)

if(PARTICLEBENCH_DIRECTORY)
  add_subdirectory("${PARTICLEBENCH_DIRECTORY}" particlebench)  # or FetchContent
else()
  find_package(particlebench REQUIRED COMPONENTS harness)
endif()
particlebench_add_program(spark-bench spark.cpp)
