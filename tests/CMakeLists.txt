find_package(GTest REQUIRED)
include(GoogleTest)

# cometune_add_tests(NAME LIBRARIES...) makes one GoogleTest program from the .cpp files of the
# current folder. Tests that need a GPU skip, saying so, where there is none.
function(cometune_add_tests name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(${name} ${sources})
  target_link_libraries(${name} PRIVATE ${ARGN} GTest::gmock GTest::gtest_main)
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  # Tests spend their time in the libraries; optimising them would only slow the build.
  target_compile_options(${name} PRIVATE ${COMETUNE_WARNINGS} -O0)
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
                       WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endfunction()

add_subdirectory(kernels)
if(COMETUNE_PROGRAM)
  add_subdirectory(harness)
  add_subdirectory(tuning)
  add_subdirectory(solver)
  add_subdirectory(bindings)
  add_subdirectory(fuzz)
  add_subdirectory(family)
endif()
