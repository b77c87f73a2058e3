#pragma once

namespace cometune::harness {

/// What this program was built from.
struct BuildStamp {
  const char* version;
  const char* commit;  ///< ends in "-dirty" if files differed from it; "unknown" outside git
  const char* flags;   ///< the compilers and their options
};

extern const BuildStamp build_stamp;

}  // namespace cometune::harness
