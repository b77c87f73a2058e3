cometune_add_part(output)
target_link_libraries(cometune_output
  PUBLIC cometune::core cometune::reference
  PRIVATE cometune::storage nlohmann_json::nlohmann_json)
set_source_files_properties(summary.cpp unrecorded_results.cpp PROPERTIES COMPILE_OPTIONS -O1)
