cometune_add_part(profiles)
target_link_libraries(cometune_profiles
  PUBLIC cometune::kernels
  PRIVATE nlohmann_json::nlohmann_json)
# Reading a few small files needs no optimiser, and JSON is slow to compile with one.
set_property(SOURCE profile.cpp stored_json.cpp PROPERTY COMPILE_OPTIONS -O0)
