add_executable(spectral_derivative spectral_derivative.cpp)
target_link_libraries(spectral_derivative PRIVATE cometune::kernels cometune::profiles)
target_compile_options(spectral_derivative PRIVATE ${COMETUNE_WARNINGS})

if(COMETUNE_TESTS)
  add_test(NAME examples.spectral_derivative COMMAND spectral_derivative)
  set_tests_properties(examples.spectral_derivative
    PROPERTIES ENVIRONMENT COMETUNE_CACHE=${CMAKE_CURRENT_BINARY_DIR}/cache)
endif()
