# It sees no family's headers, and links the kernels only for the default registry.
cometune_add_part(profiles USES cometune::family)
target_link_libraries(cometune_profiles INTERFACE $<LINK_ONLY:cometune::kernels>)
set_property(SOURCE configuration_json.cpp profile.cpp PROPERTY COMPILE_OPTIONS -O1)
