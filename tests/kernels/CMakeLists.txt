cometune_add_tests(kernels_tests cometune::kernels)
# These fill and compare millions of numbers.
set_source_files_properties(batch_trial.cpp plan_trial.cpp random_workloads.cpp PROPERTIES COMPILE_OPTIONS -O1)

add_subdirectory(cuda)
