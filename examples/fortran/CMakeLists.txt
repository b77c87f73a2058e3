cmake_minimum_required(VERSION 3.25)
project(example LANGUAGES Fortran)

find_package(cometune 0.1 REQUIRED COMPONENTS fortran)
add_executable(example example.f90)
target_link_libraries(example PRIVATE cometune::fortran)
