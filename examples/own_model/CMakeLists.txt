# With particlebench installed, this builds the program with your model in it.
cmake_minimum_required(VERSION 3.22)
project(own_model CXX)

find_package(particlebench REQUIRED COMPONENTS harness)
particlebench_add_program(spark-bench spark.cpp)
