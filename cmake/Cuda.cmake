# Sets COMETUNE_HAS_CUDA, and what .cu files are compiled for: COMETUNE_CUDA_CODE is a list such as
# sm_90;compute_75, and COMETUNE_CUDA_TARGETS has nvcc's flags for it.
set(COMETUNE_HAS_CUDA OFF)
if(COMETUNE_CUDA)
  include(CheckLanguage)
  # CUDA's installers do not put nvcc on the path.
  set(ENV{PATH} "$ENV{PATH}:/usr/local/cuda/bin")
  # With a value that it dislikes in $CUDAARCHS, CMake would report that there is no compiler.
  set(cometune_architectures "$ENV{CUDAARCHS}")
  unset(ENV{CUDAARCHS})
  check_language(CUDA)
  set(ENV{CUDAARCHS} "${cometune_architectures}")
  if(CMAKE_CUDA_COMPILER)
    set(COMETUNE_HAS_CUDA ON)
  endif()
endif()

if(COMETUNE_HAS_CUDA)
  if(cometune_architectures)
    set(CMAKE_CUDA_ARCHITECTURES "${cometune_architectures}" CACHE STRING "CUDA architectures")
  endif()
  set(cometune_architectures "${CMAKE_CUDA_ARCHITECTURES}")
  # CMake 3.25 cannot spell sm_90a, so the targets are given to nvcc directly.
  set(CMAKE_CUDA_ARCHITECTURES OFF)
  enable_language(CUDA)
  find_package(CUDAToolkit 12 REQUIRED)
  set(CMAKE_CUDA_STANDARD 20)
  # CMake learnt nvcc's flag for C++20 only in 3.25.2, and Debian 12 has 3.25.1.
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)

  include(${CMAKE_CURRENT_LIST_DIR}/CudaArchitectures.cmake)
  cometune_choose_targets(COMETUNE_CUDA_CODE "${cometune_architectures}")
  cometune_nvcc_flags(COMETUNE_CUDA_TARGETS "${COMETUNE_CUDA_CODE}")
  message(STATUS "Cometune GPU architectures: ${COMETUNE_CUDA_CODE}")
endif()
message(STATUS "Cometune GPU code: ${COMETUNE_HAS_CUDA}")
