# cometune_add_part(NAME [SOURCES files...]) makes the static library cometune::NAME from the
# .cpp files of the current folder and any further SOURCES.
#
# Headers are included as "cometune/<folder>/<file>.hpp". Each part gets an include root of its
# own that holds only a link to its folder, so including a part that is not linked fails.
function(cometune_add_part name)
  cmake_parse_arguments(PARSE_ARGV 1 part "" "" "SOURCES")
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_library(cometune_${name} STATIC ${sources} ${part_SOURCES})
  add_library(cometune::${name} ALIAS cometune_${name})

  file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
  set(root ${PROJECT_BINARY_DIR}/include/${name})
  cmake_path(SET link "${root}/cometune/${folder}")
  cmake_path(GET link PARENT_PATH parent)
  file(MAKE_DIRECTORY ${parent})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${link} SYMBOLIC)

  target_include_directories(cometune_${name} PUBLIC $<BUILD_INTERFACE:${root}>)
  target_compile_features(cometune_${name} PUBLIC cxx_std_20)
  target_compile_options(cometune_${name} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:${COMETUNE_WARNINGS}>")
  set_target_properties(cometune_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON EXPORT_NAME ${name})
endfunction()

# The program finds its files at the same places in the build tree as in an installed one.
function(cometune_link_data folder name)
  cmake_path(SET link "${PROJECT_BINARY_DIR}/share/cometune/${name}")
  cmake_path(GET link PARENT_PATH parent)
  file(MAKE_DIRECTORY ${parent})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${link} SYMBOLIC)
endfunction()
