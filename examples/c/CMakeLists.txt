cmake_minimum_required(VERSION 3.25)
project(example LANGUAGES C)

find_package(cometune 0.1 REQUIRED COMPONENTS c)
add_executable(example example.c)
target_link_libraries(example PRIVATE cometune::c)
