add_subdirectory(model)

file(GLOB sources CONFIGURE_DEPENDS storage/*.cpp transport/*.cpp response/*.cpp core/*.cpp
     reference/*.cpp)
cometune_add_tests(solver_tests cometune::output cometune::storage OpenMP::OpenMP_CXX)
target_sources(solver_tests PRIVATE ${sources})
set_target_properties(solver_tests PROPERTIES UNITY_BUILD_BATCH_SIZE 16)
