cometune_add_tests(kernels_tests cometune::kernels)
# These two fill and compare millions of numbers.
set_source_files_properties(plan_trial.cpp random_workloads.cpp PROPERTIES COMPILE_OPTIONS -O1)

add_subdirectory(cuda)
