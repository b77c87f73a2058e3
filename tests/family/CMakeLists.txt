# The whole program, with a second family of kernels. tests/cli/test_family.py runs it.
add_executable(cometune_with_scan scan_family.cpp)
target_link_libraries(cometune_with_scan PRIVATE cometune_cli)
target_include_directories(cometune_with_scan PRIVATE ${PROJECT_SOURCE_DIR}/cli)
target_compile_options(cometune_with_scan PRIVATE ${COMETUNE_WARNINGS} -O1)
