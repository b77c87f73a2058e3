#include "cometune/bindings/c/plan.hpp"

#include <fmt/format.h>

#include <limits>

#include "cometune/bindings/c/context.hpp"
#include "cometune/bindings/c/gpu.hpp"
#include "cometune/bindings/c/status.hpp"
#include "cometune/kernels/workload_builder.hpp"
#include "cometune/kernels/workload_file.hpp"
#include "cometune/tuning/profiles/choice.hpp"

namespace cometune::bindings {
namespace {

std::int64_t within(const char* name, std::int64_t value, std::int64_t least, std::int64_t most) {
  if (value < least || value > most) {
    throw InputError(fmt::format("`{}` is {}; give one from {} to {}", name, value, least, most));
  }
  return value;
}

kernels::Accuracy accuracy_of(int accuracy) {
  return static_cast<kernels::Accuracy>(within("accuracy", accuracy, COMETUNE_FP64, COMETUNE_FAST));
}

kernels::Workload workload_of(const cometune_batch& batch) {
  constexpr std::int64_t longest_side = std::numeric_limits<std::int32_t>::max();
  constexpr std::int64_t largest = kernels::largest_size;
  kernels::WorkloadBuilder builder;
  kernels::Workload& workload = builder.workload;
  workload.name = fmt::format("{}x{}", batch.rows, batch.columns);
  workload.applications_per_update = batch.applications_per_update;
  workload.row_major = batch.row_major != 0;
  workload.by_pointers = batch.by_pointers != 0;
  workload.numbers = static_cast<kernels::Numbers>(
      within("numbers", batch.numbers, COMETUNE_REAL, COMETUNE_COMPLEX));
  builder.add_batch(
      {.rows = static_cast<std::int32_t>(within("rows", batch.rows, 1, longest_side)),
       .columns = static_cast<std::int32_t>(within("columns", batch.columns, 1, longest_side)),
       .count = within("count", batch.count, 1, largest),
       .vectors = std::max<std::int64_t>(within("vectors", batch.vectors, 0, largest), 1),
       .leading_dimension = within("leading_dimension", batch.leading_dimension, 0, largest),
       .step = within("step", batch.step, 0, largest)});
  return std::move(workload);
}

template <class Source>
void create_plan(cometune_context* context, cometune_plan** plan, Source source) {
  *required(plan, "plan") = nullptr;
  Environment& environment = *required(context, "context")->environment;
  const DeviceScope scope(*environment.device());
  *plan = new cometune_plan(environment, source(environment.device()));
}

}  // namespace
}  // namespace cometune::bindings

using namespace cometune;
using namespace cometune::bindings;

cometune_plan::cometune_plan(Environment& environment, const kernels::Request& request)
    : device(environment.device()), registry(environment.registry()) {
  const Context context = environment.context();
  const profiles::Choice choice = profiles::choose_kernel(request, context, registry);
  for (const std::string& warning : choice.warnings) {
    context.reporter.warn(warning);
  }
  plan = make_plan(request, choice.candidate);
  kernel = describe(request, choice.candidate);
  reason = choice.reason;
}

cometune_plan::cometune_plan(Environment& environment, const cometune_batch& batch)
    : cometune_plan(environment, kernels::Request(workload_of(batch), environment.device(),
                                                  accuracy_of(batch.accuracy))) {}

cometune_status cometune_plan_batch(cometune_context* context, const cometune_batch* batch,
                                    cometune_plan** plan) {
  const auto source = [&](const auto& /*device*/) { return *required(batch, "batch"); };
  return guarded([&] { create_plan(context, plan, source); });
}

cometune_status cometune_plan_workload(cometune_context* context, const char* path,
                                       cometune_accuracy accuracy, int transposed,
                                       cometune_plan** plan) {
  const auto source = [&](const std::shared_ptr<Device>& device) {
    const kernels::Request request(
        kernels::read_workload(required(path, "path"), kernels::Batches::kept), device,
        accuracy_of(accuracy));
    return transposed != 0 ? request.transposed() : request;
  };
  return guarded([&] { create_plan(context, plan, source); });
}

void cometune_plan_destroy(cometune_plan* plan) {
  if (plan != nullptr) {
    guarded([&] {
      const DeviceScope scope(*plan->device);
      delete plan;
    });
  }
}

const char* cometune_plan_kernel(const cometune_plan* plan) {
  return plan != nullptr ? plan->kernel.c_str() : "";
}

const char* cometune_plan_reason(const cometune_plan* plan) {
  return plan != nullptr ? plan->reason.c_str() : "";
}

cometune_status cometune_plan_update(cometune_plan* plan, const void* a, void* stream) {
  return guarded([&] {
    const DeviceScope scope(*required(plan, "plan")->device);
    plan->plan->update_matrices(required(a, "a"), stream);
  });
}

cometune_status cometune_plan_apply(cometune_plan* plan, double alpha, const void* x, double beta,
                                    void* y, void* stream) {
  return guarded([&] {
    const DeviceScope scope(*required(plan, "plan")->device);
    plan->plan->apply(required(x, "x"), required(y, "y"), {alpha, beta}, stream);
  });
}

cometune_status cometune_gemv(cometune_context* context, const cometune_batch* batch, double alpha,
                              const void* a, const void* x, double beta, void* y, void* stream) {
  return guarded([&] {
    const DeviceScope scope(*required(context, "context")->environment->device());
    const PlanCache::Loan loan(context->plans, *required(batch, "batch"), stream);
    loan.multiply(required(a, "a"), required(x, "x"), required(y, "y"), {alpha, beta});
  });
}
