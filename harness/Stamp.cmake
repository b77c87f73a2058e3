# Writes OUTPUT, a source file that says what this build was made from.
execute_process(COMMAND git describe --always --dirty --abbrev=12 --exclude=*
                WORKING_DIRECTORY ${SOURCE} OUTPUT_VARIABLE commit
                OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
if(commit STREQUAL "")
  set(commit unknown)
endif()
string(REGEX REPLACE " +" " " FLAGS "${FLAGS}")
file(CONFIGURE OUTPUT ${OUTPUT} @ONLY CONTENT [[
#include "cometune/harness/build_stamp.hpp"

const cometune::harness::BuildStamp cometune::harness::build_stamp{"@VERSION@", "@commit@",
                                                                   R"flags(@FLAGS@)flags"};
]])
