# What `cmake --install`, CPack and a wheel hold. Nothing in the tree knows where the tree is: the
# program finds its files from its own place (base/installation.hpp).
include(CMakePackageConfigHelpers)

if(SKBUILD)
  # pip puts these two folders where a plain install has them.
  set(programs ${SKBUILD_SCRIPTS_DIR})
  set(data ${SKBUILD_DATA_DIR}/share/cometune)
else()
  set(programs bin)
  set(data share/cometune)
endif()

install(FILES LICENSE NOTICE DESTINATION ${data} COMPONENT program)
install(DIRECTORY tuning/profiles/shipped/ DESTINATION ${data}/profiles COMPONENT program
        FILES_MATCHING PATTERN *.json)

if(COMETUNE_PROGRAM)
  # CUDA's libraries, and those of a cluster's modules, are seldom on the loader's path.
  # CMake would pad the build tree's RUNPATH with empty entries, to rewrite it when installing,
  # and to the loader an empty entry is the current folder. So both trees get the same one.
  set_target_properties(cometune PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON
                                            BUILD_WITH_INSTALL_RPATH ON)
  install(TARGETS cometune DESTINATION ${programs} COMPONENT program)
  install(DIRECTORY datasets DESTINATION ${data} COMPONENT program)
  install(DIRECTORY scripts/cometune DESTINATION ${data}/python COMPONENT python
          PATTERN __pycache__ EXCLUDE)
  install(FILES scripts/requirements.txt DESTINATION ${data}/python COMPONENT python)
endif()

install(TARGETS cometune_base cometune_family cometune_kernels cometune_profiles EXPORT cometune
        ARCHIVE DESTINATION lib COMPONENT library INCLUDES DESTINATION include)
foreach(folder base kernels kernels/family tuning/profiles)
  file(GLOB headers CONFIGURE_DEPENDS ${folder}/*.hpp)
  install(FILES ${headers} DESTINATION include/cometune/${folder} COMPONENT library)
endforeach()

set(package ${PROJECT_BINARY_DIR}/package)
configure_file(cmake/cometune-config.cmake.in ${package}/cometune-config.cmake @ONLY)
write_basic_package_version_file(${package}/cometune-config-version.cmake
                                 COMPATIBILITY SameMinorVersion)
install(DIRECTORY ${package}/ DESTINATION lib/cmake/cometune COMPONENT library)
install(EXPORT cometune NAMESPACE cometune:: FILE cometune-targets.cmake
        DESTINATION lib/cmake/cometune COMPONENT library)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_SYSTEM_NAME ${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
  include(CPack)
endif()
