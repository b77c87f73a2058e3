cometune_add_part(profiles)
target_link_libraries(cometune_profiles
  PUBLIC cometune::kernels
  PRIVATE nlohmann_json::nlohmann_json)
# Reading a few small files needs little optimising, and JSON is slow to compile.
set_property(SOURCE output_record.cpp profile.cpp stored_json.cpp PROPERTY COMPILE_OPTIONS -O1)
