find_package(CLI11 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(cometune ${sources})
target_compile_options(cometune PRIVATE ${COMETUNE_WARNINGS} -O0 -ffunction-sections)
target_link_options(cometune PRIVATE LINKER:--gc-sections)
set_property(SOURCE arguments.cpp PROPERTY COMPILE_DEFINITIONS COMETUNE_VERSION="${PROJECT_VERSION}")
target_link_libraries(cometune PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)
target_link_libraries(cometune PRIVATE cometune::tuning)
target_link_libraries(cometune PRIVATE cometune::output)
target_link_libraries(cometune PRIVATE cometune::model)

# The program finds the Python package at the same place in the build tree as in an installed one.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/cometune/python)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/scripts/cometune
     ${PROJECT_BINARY_DIR}/share/cometune/python/cometune SYMBOLIC)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/scripts/cometune DESTINATION share/cometune/python
        PATTERN __pycache__ EXCLUDE)
