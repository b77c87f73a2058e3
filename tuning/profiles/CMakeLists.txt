cometune_add_part(profiles)
target_link_libraries(cometune_profiles
  PUBLIC cometune::kernels
  PRIVATE nlohmann_json::nlohmann_json)
