find_package(benchmark REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS bench/*.cpp search/*.cpp worker/*.cpp)
cometune_add_part(tuning SOURCES ${sources})
target_link_libraries(cometune_tuning
  PUBLIC cometune::harness cometune::profiles cometune::ranks
  PRIVATE benchmark::benchmark nlohmann_json::nlohmann_json OpenMP::OpenMP_CXX)
# These only read and write JSON, which is slow to compile at -O2.
set_property(SOURCE journal.cpp t4.cpp bench/results_json.cpp PROPERTY COMPILE_OPTIONS -O1)
