cometune_add_part(response)
target_link_libraries(cometune_response
  PUBLIC cometune::transport
  PRIVATE cometune::storage cometune::profiles)
set_source_files_properties(tally.cpp PROPERTIES COMPILE_OPTIONS -O3)
