find_package(benchmark REQUIRED)

cometune_add_part(worker FOLDERS worker USES cometune::harness cometune::profiles
                  PRIVATE OpenMP::OpenMP_CXX)
cometune_add_part(search FOLDERS search USES cometune::worker cometune::ranks)
cometune_add_part(bench FOLDERS bench USES cometune::search PRIVATE benchmark::benchmark)

# These only read and write JSON, which is slow to compile at -O2.
set_property(SOURCE search/journal.cpp search/t4.cpp bench/results_json.cpp
             PROPERTY COMPILE_OPTIONS -O1)
