#pragma once

#include <cuda_runtime_api.h>

#include <array>
#include <cstddef>
#include <string>

namespace cometune::comet::cuda {

/// The calls of NCCL 2.7 and later that the exchange makes. The library is loaded at run time, so
/// Cometune builds and starts without it.
struct Nccl {
  using Result = int;  ///< 0 is success
  using Communicator = void*;
  struct UniqueId {
    std::array<char, 128> bytes{};
  };
  /// ncclInt8
  static constexpr int byte_type = 0;

  std::string problem;  ///< why it could not be loaded; empty if it was

  const char* (*error_text)(Result) = nullptr;
  Result (*make_id)(UniqueId*) = nullptr;
  Result (*join)(Communicator*, int ranks, UniqueId, int rank) = nullptr;
  Result (*leave)(Communicator) = nullptr;
  Result (*abort)(Communicator) = nullptr;
  Result (*background_error)(Communicator, Result*) = nullptr;
  Result (*start_group)() = nullptr;
  Result (*end_group)() = nullptr;
  Result (*send)(const void*, std::size_t, int type, int peer, Communicator,
                 cudaStream_t) = nullptr;
  Result (*receive)(void*, std::size_t, int type, int peer, Communicator, cudaStream_t) = nullptr;

  /// Throws Failure unless `result` is success. `what` completes "while ...".
  void check(Result result, const char* what) const;
};

const Nccl& nccl();

}  // namespace cometune::comet::cuda
