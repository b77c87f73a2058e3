find_package(Eigen3 REQUIRED NO_MODULE)

if(COMETUNE_HAS_CUDA)
  set(back_end cuda/gpu_arithmetic.cu)
  cometune_for_any_gpu(${back_end})
  list(APPEND back_end parts/cuda/nccl.cpp parts/cuda/nccl_exchange.cpp)
else()
  set(back_end cuda/absent.cpp parts/cuda/absent.cpp)
endif()
file(GLOB parts CONFIGURE_DEPENDS parts/*.cpp)
cometune_add_part(core SOURCES ${parts} ${back_end})
target_link_libraries(cometune_core
  PUBLIC cometune::response cometune::profiles cometune::ranks
  PRIVATE cometune::storage Eigen3::Eigen OpenMP::OpenMP_CXX nlohmann_json::nlohmann_json
          ${CMAKE_DL_LIBS})
set_source_files_properties(cpu_arithmetic.cpp PROPERTIES COMPILE_OPTIONS -O3)
