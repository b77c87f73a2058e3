# A stranger's project. It fetches Cometune from the git URL in FETCH, or finds it installed.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)

if(FETCH)
  include(FetchContent)
  FetchContent_Declare(cometune GIT_REPOSITORY ${FETCH} GIT_TAG ${COMMIT})
  FetchContent_MakeAvailable(cometune)
else()
  find_package(cometune 0.1 REQUIRED)
endif()

add_executable(derivative ../../../examples/spectral_derivative.cpp)
target_link_libraries(derivative PRIVATE cometune::kernels cometune::profiles)
