# Language level, optimisation and output folders.
if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  # -O2 builds much faster than -O3; the few files with hot loops ask for -O3 themselves.
  set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
  # Many small files that share their headers compile several times faster in batches.
  set(CMAKE_UNITY_BUILD ON CACHE BOOL "Compile source files in batches")
  set(CMAKE_OPTIMIZE_DEPENDENCIES ON)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

set(COMETUNE_WARNINGS -Wall -Wextra -Wshadow -Wno-sign-compare -Wno-missing-field-initializers)
if(COMETUNE_WERROR)
  list(APPEND COMETUNE_WARNINGS -Werror)
endif()

find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
