# Turns a value of CMAKE_CUDA_ARCHITECTURES into nvcc's flags. Between the two, "targets" are a list
# such as sm_90;compute_75: machine code for Hopper, and PTX that a driver compiles for the rest.

# The architectures from Turing on that nvcc can compile for, oldest first.
function(cometune_known_architectures result)
  execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --list-gpu-code OUTPUT_VARIABLE listed
                  COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCHALL "[0-9]+" listed "${listed}")
  list(REMOVE_DUPLICATES listed)
  list(SORT listed COMPARE NATURAL)
  list(FIND listed 75 turing)
  list(SUBLIST listed ${turing} -1 listed)
  set(${result} ${listed} PARENT_SCOPE)
endfunction()

# Machine code for this machine's cards, or for Hopper if it has none, and PTX for all others.
function(cometune_native_targets result known)
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader TIMEOUT 60
                  OUTPUT_VARIABLE cards RESULT_VARIABLE status ERROR_QUIET)
  # The cards are remembered, so that configuring again on a login node does not lose their code.
  if(status EQUAL 0)
    string(REGEX MATCHALL "[0-9]+\\.[0-9]" cards "${cards}")
    set(COMETUNE_CUDA_CARDS "${cards}" CACHE INTERNAL "")
  endif()

  set(targets "")
  foreach(card IN LISTS COMETUNE_CUDA_CARDS)
    # Machine code also runs on the later cards of its major version.
    string(REGEX REPLACE "(.+)\\.(.)" "^\\1[0-\\2]$" runs_there ${card})
    set(fitting ${known})
    list(FILTER fitting INCLUDE REGEX "${runs_there}")
    if(fitting)
      list(GET fitting -1 nearest)
      list(APPEND targets sm_${nearest})
    endif()
  endforeach()
  if(NOT targets)
    set(targets sm_90)
  endif()
  set(${result} ${targets} compute_75 PARENT_SCOPE)
endfunction()

# Machine code for each of the architectures, and PTX for cards that are newer than all of them.
function(cometune_package_targets result architectures)
  # 11.0 is found only on Arm boards.
  if(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL "aarch64")
    list(REMOVE_ITEM architectures 110)
  endif()
  list(GET architectures -1 newest)
  list(TRANSFORM architectures PREPEND sm_)
  set(${result} ${architectures} compute_${newest} PARENT_SCOPE)
endfunction()

# For a list such as 80-real;90. A suffix as in 90a is dropped: the kernels that need it add it.
function(cometune_listed_targets result entries known)
  set(targets "")
  foreach(entry IN LISTS entries)
    if(NOT entry MATCHES "^([0-9]+)[af]?(-real|-virtual)?$")
      message(FATAL_ERROR "CMAKE_CUDA_ARCHITECTURES has '${entry}'. "
                          "Give native, all-major, all, or a list such as \"80;90\".")
    endif()
    set(architecture ${CMAKE_MATCH_1})
    set(kind "${CMAKE_MATCH_2}")
    if(architecture LESS 75)
      # No error, since a project that includes this one may serve older cards.
      message(WARNING "Cometune leaves out architecture ${entry}: it needs 75 (Turing) or later.")
      continue()
    endif()
    if(NOT architecture IN_LIST known)
      list(JOIN known ", " names)
      message(FATAL_ERROR "CMAKE_CUDA_ARCHITECTURES has ${entry}, but this nvcc knows only ${names}.")
    endif()
    if(NOT kind STREQUAL "-virtual")
      list(APPEND targets sm_${architecture})
    endif()
    if(NOT kind STREQUAL "-real")
      list(APPEND targets compute_${architecture})
    endif()
  endforeach()
  set(${result} "${targets}" PARENT_SCOPE)
endfunction()

function(cometune_choose_targets result wanted)
  cometune_known_architectures(known)
  set(targets "")
  if(wanted STREQUAL "all")
    cometune_package_targets(targets "${known}")
  elseif(wanted STREQUAL "all-major")
    list(FILTER known INCLUDE REGEX "^75$|0$")
    cometune_package_targets(targets "${known}")
  elseif(wanted AND NOT wanted STREQUAL "native")
    cometune_listed_targets(targets "${wanted}" "${known}")
  endif()
  if(NOT targets)
    cometune_native_targets(targets "${known}")
  endif()
  list(REMOVE_DUPLICATES targets)
  set(${result} ${targets} PARENT_SCOPE)
endfunction()

# The targets for kernels that need Ampere. They reach every such card that `targets` reach.
function(cometune_ampere_targets result targets)
  list(REMOVE_ITEM targets sm_75)
  list(TRANSFORM targets REPLACE "^compute_75$" compute_80)
  list(REMOVE_DUPLICATES targets)
  if(NOT targets)
    # They will not run, but must be linked.
    set(targets compute_80)
  endif()
  set(${result} ${targets} PARENT_SCOPE)
endfunction()

function(cometune_nvcc_flags result targets)
  list(TRANSFORM targets REPLACE "^[a-z]+_(.+)$" "-gencode=arch=compute_\\1,code=\\0")
  set(${result} ${targets} PARENT_SCOPE)
endfunction()
