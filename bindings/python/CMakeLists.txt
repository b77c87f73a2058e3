# The module is for the Python that the program uses: pip's, else that of `venv`, else python3.
if(NOT Python_EXECUTABLE AND EXISTS ${PROJECT_BINARY_DIR}/venv/bin/python)
  set(Python_EXECUTABLE ${PROJECT_BINARY_DIR}/venv/bin/python)
endif()
find_package(Python 3.11 COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
if(Python_FOUND)
  execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE folder
                  OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  find_package(nanobind CONFIG QUIET HINTS ${folder})
endif()
if(NOT nanobind_FOUND)
  if(SKBUILD)
    message(FATAL_ERROR "The Python module needs Python's headers; on Debian, install python3-dev.")
  endif()
  message(STATUS "Cometune's Python module is left out: it needs nanobind and Python's headers")
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
nanobind_add_module(cometune_python STABLE_ABI NOMINSIZE NB_DOMAIN cometune NB_SUPPRESS_WARNINGS
                    ${sources})
target_link_libraries(cometune_python PRIVATE cometune::c)
target_compile_options(cometune_python PRIVATE ${COMETUNE_WARNINGS})
set_target_properties(cometune_python PROPERTIES OUTPUT_NAME _native
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/cometune
                      INSTALL_RPATH $ORIGIN/.. BUILD_WITH_INSTALL_RPATH ON)
