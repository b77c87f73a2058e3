find_package(CLI11 REQUIRED)
find_package(yaml-cpp REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(cometune ${sources})
# Not -O0: the linker would take these files' slow copies of templates for the whole program.
target_compile_options(cometune PRIVATE ${COMETUNE_WARNINGS} -O1 -ffunction-sections)
target_link_options(cometune PRIVATE LINKER:--gc-sections)
set_property(SOURCE arguments.cpp PROPERTY COMPILE_DEFINITIONS COMETUNE_VERSION="${PROJECT_VERSION}")
target_link_libraries(cometune PRIVATE cometune::tuning cometune::output cometune::model
                      cometune::storage CLI11::CLI11 nlohmann_json::nlohmann_json yaml-cpp)

cometune_link_data(datasets datasets)
cometune_link_data(scripts/cometune python/cometune)
cometune_link_data(tuning/profiles/shipped profiles)
