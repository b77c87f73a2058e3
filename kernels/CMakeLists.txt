file(GLOB cpu_sources CONFIGURE_DEPENDS cpu/*.cpp)
cometune_add_part(kernels SOURCES ${cpu_sources})

find_package(PkgConfig REQUIRED)
pkg_check_modules(OpenBLAS REQUIRED IMPORTED_TARGET GLOBAL openblas)
target_link_libraries(cometune_kernels
  PUBLIC fmt::fmt
  PRIVATE PkgConfig::OpenBLAS OpenMP::OpenMP_CXX nlohmann_json::nlohmann_json)

include(cuda/Sources.cmake)
