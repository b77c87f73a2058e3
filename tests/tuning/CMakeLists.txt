add_executable(faulty_worker faulty_worker/main.cpp)
target_link_libraries(faulty_worker PRIVATE cometune::bench faulty_variant)

cometune_add_tests(tuning_tests cometune::bench faulty_variant)
add_dependencies(tuning_tests faulty_worker)
