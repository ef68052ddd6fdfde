# With particlebench installed, this builds the program with your strategies in it.
cmake_minimum_required(VERSION 3.22)
project(own_strategies CXX)

find_package(particlebench REQUIRED COMPONENTS harness)
particlebench_add_program(my-bench my_container.cpp my_allocator.cpp)
