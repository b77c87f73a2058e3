find_package(yaml-cpp REQUIRED)

cometune_add_part(model)
target_link_libraries(cometune_model
  PUBLIC cometune::kernels
  PRIVATE cometune::profiles cometune::storage yaml-cpp)
