// Loads a user's shared object, and calls it for each batch.
#include <cometune/kernel.h>
#include <dlfcn.h>
#include <fmt/format.h>

#include <map>
#include <mutex>

#include "cometune/kernels/user/batching.hpp"
#include "cometune/kernels/user/passes.hpp"

namespace cometune::kernels::user {
namespace {

static_assert(COMETUNE_KERNEL_FP16 == static_cast<int>(Numbers::fp16) &&
              COMETUNE_KERNEL_BF16 == static_cast<int>(Numbers::bf16) &&
              COMETUNE_KERNEL_COMPLEX == static_cast<int>(Numbers::complex));

using GemvFunction = decltype(&cometune_kernel_gemv);

struct LoadedObject {
  std::string digest;
  GemvFunction function;
};

LoadedObject open_object(const KernelFile& file) {
  const std::string path = file.path.string();
  if (read_kernel_file(file.path).digest != file.digest) {
    throw Failure(fmt::format("{} has changed since it was read; load it again", path));
  }
  void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  void* function = library != nullptr ? dlsym(library, "cometune_kernel_gemv") : nullptr;
  if (function == nullptr) {
    const std::string reason = dlerror();
    if (library != nullptr) {
      dlclose(library);
    }
    throw Failure(fmt::format("cannot load the kernel: {}", reason));
  }
  return {file.digest, reinterpret_cast<GemvFunction>(function)};
}

/// An object stays loaded, since its threads may outlive a plan. The loader knows it by its path,
/// and would give the old code for a file that was built anew.
GemvFunction function_of(const KernelFile& file) {
  static std::mutex mutex;
  static std::map<std::filesystem::path, LoadedObject> loaded;
  const std::lock_guard lock(mutex);
  auto object = loaded.find(file.path);
  if (object == loaded.end()) {
    object = loaded.emplace(file.path, open_object(file)).first;
  }
  if (object->second.digest != file.digest) {
    throw Failure(fmt::format(
        "this process has run an earlier {}; start it anew, or give the file another name",
        file.path.string()));
  }
  return object->second.function;
}

class SharedObjectPass final : public Pass {
 public:
  SharedObjectPass(const KernelFile& file, const Request& request, const Settings& settings)
      : request_(request),
        name_(file.description.name),
        function_(function_of(file)),
        batches_(batches_for(request)) {
    for (const Knob& knob : file.description.knobs) {
      knobs_.push_back(settings.at(knob.name));
    }
  }

  void update(const void* matrices, Stream /*stream*/) override { matrices_ = matrices; }

  void apply(const void* input, void* output, Scalars scalars, Stream stream) override {
    const DeviceInfo& device = request_.device().info();
    for (const DirectedBatch& batch : batches_) {
      const BatchPointers pointers = pointers_of(request_, batch, {matrices_, input, output});
      const cometune_kernel_batch argument{
          .a = pointers.a,
          .x = pointers.x,
          .y = pointers.y,
          .rows = batch.outputs,
          .columns = batch.terms,
          .row_stride = batch.output_stride(),
          .column_stride = batch.term_stride(),
          .count = batch.count,
          .vectors = batch.vectors,
          .step = batch.step,
          .alpha = scalars.alpha,
          .beta = scalars.beta,
          .numbers = static_cast<std::int32_t>(request_.workload().numbers),
          .real_bytes = static_cast<std::int32_t>(bytes_per_number(request_.precision())),
          .knobs = knobs_.data(),
          .threads = device.kind == DeviceKind::cpu ? device.units : 1,
          .stream = stream};
      if (const char* message = function_(&argument)) {
        throw Failure(fmt::format("{} says: {}", name_, message));
      }
    }
  }

 private:
  const Request& request_;
  std::string name_;
  GemvFunction function_;
  std::vector<DirectedBatch> batches_;
  std::vector<std::int64_t> knobs_;
  const void* matrices_ = nullptr;
};

}  // namespace

std::unique_ptr<Pass> make_shared_object_pass(const KernelFile& file, const Request& request,
                                              const Settings& settings) {
  return std::make_unique<SharedObjectPass>(file, request, settings);
}

}  // namespace cometune::kernels::user
