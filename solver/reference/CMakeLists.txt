cometune_add_part(reference)
target_link_libraries(cometune_reference PUBLIC cometune::core)
