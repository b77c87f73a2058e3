# Adds the CUDA back end to cometune_kernels, or its absence.
set(here ${CMAKE_CURRENT_LIST_DIR})
if(NOT COMETUNE_HAS_CUDA)
  target_sources(cometune_kernels PRIVATE ${here}/absent/backend.cpp)
  return()
endif()

file(GLOB host_sources CONFIGURE_DEPENDS ${here}/*.cpp ${here}/baselines/*.cpp)
file(GLOB device_sources CONFIGURE_DEPENDS ${here}/*.cu ${here}/baselines/*.cu)
target_sources(cometune_kernels PRIVATE ${host_sources} ${device_sources})
cometune_for_any_gpu(${device_sources})
# The runtime loads the driver on first use, so the program starts where there is none.
target_link_libraries(cometune_kernels PUBLIC CUDA::cudart PRIVATE CUDA::cublas)

include(${here}/tensor/Sources.cmake)
