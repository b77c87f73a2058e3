add_library(faulty_variant STATIC faulty/faulty_variant.cpp)
target_link_libraries(faulty_variant PUBLIC cometune::kernels)
target_include_directories(faulty_variant PUBLIC faulty)
target_compile_options(faulty_variant PRIVATE ${COMETUNE_WARNINGS} -O0)

cometune_add_tests(harness_tests cometune::harness faulty_variant)
target_sources(harness_tests PRIVATE ../kernels/random_workloads.cpp)
