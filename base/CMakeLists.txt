find_package(PkgConfig REQUIRED)
pkg_check_modules(cometune_openblas REQUIRED IMPORTED_TARGET GLOBAL openblas)

# A device tells the version of its BLAS.
cometune_add_part(base USES fmt::fmt nlohmann_json::nlohmann_json
                  PRIVATE PkgConfig::cometune_openblas OpenMP::OpenMP_CXX ${CMAKE_DL_LIBS})
if(COMETUNE_HAS_CUDA)
  # The runtime loads the driver on first use, so the program starts where there is none.
  # Our own binaries hold a copy of it, so that they need no toolkit and cannot clash with the
  # version that a host program such as PyTorch has loaded.
  if(PROJECT_IS_TOP_LEVEL)
    target_link_libraries(cometune_base PUBLIC $<BUILD_INTERFACE:CUDA::cudart_static>
                                               $<INSTALL_INTERFACE:CUDA::cudart>)
  else()
    target_link_libraries(cometune_base PUBLIC CUDA::cudart)
  endif()

  # gpu.cpp turns down a card that the build has no code for.
  list(JOIN COMETUNE_CUDA_CODE " " code)
  set_property(SOURCE cuda/gpu.cpp PROPERTY COMPILE_DEFINITIONS COMETUNE_CUDA_CODE="${code}")
endif()

# Reading a few small files needs little optimising, and JSON is slow to compile.
set_property(SOURCE json_field.cpp json_text.cpp output_record.cpp stored_json.cpp
             PROPERTY COMPILE_OPTIONS -O1)
