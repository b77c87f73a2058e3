set(build_stamp ${CMAKE_CURRENT_BINARY_DIR}/build_stamp.cpp)
cometune_add_part(harness FOLDERS . cpu SOURCES ${build_stamp} USES cometune::family
                  PRIVATE OpenMP::OpenMP_CXX ${CMAKE_DL_LIBS})
set_property(SOURCE cpu/loops.cpp PROPERTY COMPILE_OPTIONS -O3 -ffp-contract=fast)

# The commit is looked up at every build, and the stamp is rewritten only when it has changed.
string(TOUPPER "${CMAKE_BUILD_TYPE}" type)
set(flags "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION} ${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${type}}")
if(COMETUNE_HAS_CUDA)
  list(JOIN COMETUNE_CUDA_TARGETS " " targets)
  string(APPEND flags ", nvcc ${CMAKE_CUDA_COMPILER_VERSION} ${CMAKE_CUDA_FLAGS} ${CMAKE_CUDA_FLAGS_${type}} ${targets}")
endif()
add_custom_target(cometune_build_stamp
  COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DOUTPUT=${build_stamp}
          -DVERSION=${PROJECT_VERSION} "-DFLAGS=${flags}" -P ${CMAKE_CURRENT_SOURCE_DIR}/Stamp.cmake
  BYPRODUCTS ${build_stamp} VERBATIM)
set_property(SOURCE ${build_stamp} PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
add_dependencies(cometune_harness cometune_build_stamp)
