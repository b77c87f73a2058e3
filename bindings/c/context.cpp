#include "cometune/bindings/c/context.hpp"

#include <omp.h>

#include "cometune/bindings/c/status.hpp"

using namespace cometune;
using namespace cometune::bindings;

void cometune_release_threads() {
  omp_pause_resource_all(omp_pause_soft);
}

cometune_status cometune_context_create(const char* device, const char* cache,
                                        cometune_context** context) {
  return guarded([&] {
    *required(context, "context") = nullptr;
    *context = new cometune_context{std::make_shared<Environment>(device, cache)};
  });
}

void cometune_context_destroy(cometune_context* context) {
  if (context != nullptr) {
    guarded([&] {
      const DeviceScope scope(*context->environment->device());
      delete context;
    });
  }
}

const char* cometune_device_name(const cometune_context* context) {
  return context != nullptr ? context->environment->device()->info().name.c_str() : "";
}

cometune_status cometune_set_listener(cometune_context* context, cometune_listener listener,
                                      void* data) {
  return guarded(
      [&] { required(context, "context")->environment->listener().set(listener, data); });
}

cometune_status cometune_load_kernel(cometune_context* context, const char* path) {
  const cometune_status status = guarded(
      [&] { required(context, "context")->environment->load_kernel(required(path, "path")); });
  return status == COMETUNE_OK ? cometune_forget_plans(context) : status;
}

cometune_status cometune_forget_plans(cometune_context* context) {
  return guarded([&] {
    const DeviceScope scope(*required(context, "context")->environment->device());
    context->plans.forget();
  });
}

cometune_status cometune_set_stream(cometune_context* context, void* stream) {
  return guarded([&] { required(context, "context")->stream = stream; });
}

cometune_status cometune_synchronize(cometune_context* context, void* stream) {
  return guarded([&] {
    const Device& device = *required(context, "context")->environment->device();
    const DeviceScope scope(device);
    wait_for(device, stream);
  });
}
