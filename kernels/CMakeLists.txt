file(GLOB cpu_sources CONFIGURE_DEPENDS cpu/*.cpp)
cometune_add_part(kernels SOURCES ${cpu_sources})

# A project that adds this one may have no build type, which would leave the kernels unoptimised.
target_compile_options(cometune_kernels PRIVATE $<$<CONFIG:>:-O2>)

# The inner loops are compiled once for each instruction set, and chosen at run time.
set_source_files_properties(cpu/tiles_portable.cpp cpu/tiles_avx2.cpp cpu/tiles_avx512.cpp
  PROPERTIES COMPILE_OPTIONS "-ffp-contract=fast;-fno-tree-vectorize;-Wno-psabi")
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set_property(SOURCE cpu/tiles_avx2.cpp APPEND PROPERTY COMPILE_OPTIONS -mavx2 -mfma)
  set_property(SOURCE cpu/tiles_avx512.cpp APPEND PROPERTY COMPILE_OPTIONS
               -mavx512f -mavx512vl -mfma)
endif()

find_package(PkgConfig REQUIRED)
pkg_check_modules(cometune_openblas REQUIRED IMPORTED_TARGET GLOBAL openblas)
target_link_libraries(cometune_kernels
  PUBLIC fmt::fmt
  PRIVATE PkgConfig::cometune_openblas OpenMP::OpenMP_CXX nlohmann_json::nlohmann_json)

include(cuda/Sources.cmake)
