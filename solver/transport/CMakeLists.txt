cometune_add_part(transport)
target_link_libraries(cometune_transport PUBLIC cometune::model PRIVATE OpenMP::OpenMP_CXX)
# Nothing reads errno, and setting it would keep every square root a call.
target_compile_options(cometune_transport PUBLIC $<$<COMPILE_LANGUAGE:CXX>:-fno-math-errno>)
