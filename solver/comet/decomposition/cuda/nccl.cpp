#include "cometune/solver/comet/decomposition/cuda/nccl.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include "cometune/base/error.hpp"

namespace cometune::comet::cuda {
namespace {

Nccl load_nccl() {
  void* library = dlopen("libnccl.so.2", RTLD_LAZY);
  if (library == nullptr) {
    return {.problem = dlerror()};
  }
  Nccl calls;
  const auto find = [&]<class Function>(Function& function, const char* name) {
    function = reinterpret_cast<Function>(dlsym(library, name));
    if (function == nullptr) {
      calls.problem = fmt::format("libnccl.so.2 is older than 2.7, and lacks {}", name);
    }
  };
  find(calls.error_text, "ncclGetErrorString");
  find(calls.make_id, "ncclGetUniqueId");
  find(calls.join, "ncclCommInitRank");
  find(calls.leave, "ncclCommDestroy");
  find(calls.abort, "ncclCommAbort");
  find(calls.background_error, "ncclCommGetAsyncError");
  find(calls.start_group, "ncclGroupStart");
  find(calls.end_group, "ncclGroupEnd");
  find(calls.send, "ncclSend");
  find(calls.receive, "ncclRecv");
  return calls;
}

}  // namespace

void Nccl::check(Result result, const char* what) const {
  if (result != 0) {
    throw Failure(fmt::format("NCCL failed while {}: {}. The mpi exchange does without it", what,
                              error_text(result)),
                  {"exchange"});
  }
}

const Nccl& nccl() {
  static const Nccl loaded = load_nccl();
  return loaded;
}

}  // namespace cometune::comet::cuda
