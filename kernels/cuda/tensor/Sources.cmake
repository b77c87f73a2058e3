# Adds the tensor-core kernels. Their variants object on cards that these targets do not cover.
set(tensor ${CMAKE_CURRENT_LIST_DIR})
file(GLOB tensor_sources CONFIGURE_DEPENDS ${tensor}/*.cpp ${tensor}/*.cu)
target_sources(cometune_kernels PRIVATE ${tensor_sources})

set_property(SOURCE ${tensor}/wgmma_kernel.cu
  APPEND PROPERTY COMPILE_OPTIONS -gencode=arch=compute_90a,code=sm_90a)
set_property(SOURCE ${tensor}/fp64_kernel.cu
  APPEND PROPERTY COMPILE_OPTIONS
  -gencode=arch=compute_90a,code=sm_90a -gencode=arch=compute_80,code=compute_80)
set_property(SOURCE ${tensor}/mma_kernel.cu ${tensor}/split_operands.cu
  APPEND PROPERTY COMPILE_OPTIONS
  -gencode=arch=compute_90,code=sm_90 -gencode=arch=compute_80,code=compute_80)
