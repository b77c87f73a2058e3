find_package(Eigen3 REQUIRED NO_MODULE)

if(COMETUNE_HAS_CUDA)
  set(back_end cuda/gpu_arithmetic.cu)
  cometune_for_any_gpu(${back_end})
else()
  set(back_end cuda/absent.cpp)
endif()
file(GLOB parts CONFIGURE_DEPENDS parts/*.cpp)
cometune_add_part(core SOURCES ${parts} ${back_end})
target_link_libraries(cometune_core
  PUBLIC cometune::response cometune::profiles cometune::ranks
  PRIVATE cometune::storage Eigen3::Eigen OpenMP::OpenMP_CXX)
set_source_files_properties(cpu_arithmetic.cpp PROPERTIES COMPILE_OPTIONS -O3)
