if(COMETUNE_HAS_CUDA)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  target_sources(kernels_tests PRIVATE ${sources})
endif()
