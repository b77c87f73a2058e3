if(COMETUNE_HAS_CUDA)
  set(back_end cuda/record_histories.cu cuda/tally_records.cu)
  cometune_for_any_gpu(${back_end})
  list(APPEND back_end cuda/gpu_sampler.cpp)
else()
  set(back_end cuda/absent.cpp)
endif()
cometune_add_part(response SOURCES ${back_end})
target_link_libraries(cometune_response
  PUBLIC cometune::transport
  PRIVATE cometune::storage cometune::profiles)
set_source_files_properties(tally.cpp PROPERTIES COMPILE_OPTIONS -O3)
