# Sets COMETUNE_HAS_CUDA, and the architectures that .cu files are compiled for.
set(COMETUNE_HAS_CUDA OFF)
if(COMETUNE_CUDA)
  include(CheckLanguage)
  # CUDA's installers do not put nvcc on the path.
  set(ENV{PATH} "$ENV{PATH}:/usr/local/cuda/bin")
  check_language(CUDA)
  if(CMAKE_CUDA_COMPILER)
    set(COMETUNE_HAS_CUDA ON)
  endif()
endif()

if(COMETUNE_HAS_CUDA)
  # CMake 3.25 cannot spell sm_90a, so the targets are given to nvcc directly.
  set(CMAKE_CUDA_ARCHITECTURES OFF)
  enable_language(CUDA)
  find_package(CUDAToolkit 12 REQUIRED)
  set(CMAKE_CUDA_STANDARD 20)
  # CMake learnt nvcc's flag for C++20 only in 3.25.2, and Debian 12 has 3.25.1.
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
  # Hopper gets machine code; every other card from Turing on compiles the PTX at first use.
  set(COMETUNE_CUDA_TARGETS
      -gencode=arch=compute_90,code=sm_90 -gencode=arch=compute_75,code=compute_75
      CACHE STRING "nvcc targets for kernels that run on any GPU")
endif()
message(STATUS "Cometune GPU code: ${COMETUNE_HAS_CUDA}")
