# llama.cpp with its default options, which build it for this processor, and a program that times it.
cmake_minimum_required(VERSION 3.14)
project(native C CXX)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_BUILD_TYPE Release)
add_subdirectory(${LLAMA_SOURCE} llama EXCLUDE_FROM_ALL)
add_executable(native native.cpp)
target_link_libraries(native llama)
