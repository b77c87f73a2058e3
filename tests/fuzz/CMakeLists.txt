# Every build compiles this, so that it stays in step with the readers. Only scripts/fuzz links it.
add_library(fuzz_entry OBJECT readers.cpp)
target_link_libraries(fuzz_entry PUBLIC cometune::model cometune::search cometune::kernels)
target_include_directories(fuzz_entry PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_compile_options(fuzz_entry PRIVATE ${COMETUNE_WARNINGS} -O0)

if(CMAKE_CXX_FLAGS MATCHES "fuzzer-no-link")
  add_executable(fuzz_readers)
  target_link_libraries(fuzz_readers PRIVATE fuzz_entry)
  target_link_options(fuzz_readers PRIVATE -fsanitize=fuzzer)
endif()
