#include "cometune/cometune.h"
#include "cometune/harness/build_stamp.hpp"

const char* cometune_version() {
  return cometune::harness::build_stamp.version;
}
