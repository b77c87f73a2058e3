find_package(yaml-cpp REQUIRED)

cometune_add_part(model)
target_link_libraries(cometune_model
  PUBLIC cometune::kernels
  PRIVATE cometune::profiles cometune::storage yaml-cpp)
# Many small files that share their headers compile several times faster in a few batches.
set_target_properties(cometune_model PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 8)
