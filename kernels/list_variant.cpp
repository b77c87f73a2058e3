// Where the variants that list all products are worth asking.
#include <algorithm>

#include "cometune/kernels/variant.hpp"

namespace cometune::kernels {
namespace {

/// For so little work the products are listed, and all those variants asked, in a few milliseconds.
constexpr double few_products = 1024;
constexpr double few_flops = 1e7;

/// Whether a batch is a set of GEMMs that spend their time on arithmetic, or on a CPU a set of
/// matrices that are large enough to stream. Only there do those variants beat the batch kernels.
bool suits_lists(const Batch& batch, DeviceKind device) {
  constexpr double most_multiply_adds_per_number = 32;  // of the batch kernels
  const double entries = 1.0 * batch.rows * batch.columns;
  if (batch.vectors <= 4) {
    return device == DeviceKind::cpu && std::min(batch.rows, batch.columns) > 64 &&
           batch.count <= 65'536;
  }
  return entries / (1.0 * batch.rows + batch.columns) > most_multiply_adds_per_number &&
         batch.count <= 4096;
}

bool is_for_batch_kernels(const Request& request) {
  double products = 0;
  double suited = 0;
  for (const Batch& batch : request.batches()) {
    products += static_cast<double>(batch.products());
    if (suits_lists(batch, request.device().info().kind)) {
      suited += 2.0 * batch.rows * batch.columns * batch.products();
    }
  }
  if (products > most_listed_products && !request.workload().batches.empty()) {
    return true;
  }
  const double flops = request.work().flops;
  return (products > few_products || flops > few_flops) && 2 * suited < flops;
}

/// Such as the blocks of a sparse matrix, among which there are no GEMMs to find.
bool has_small_unshared_matrices(const Request& request) {
  const Workload& workload = request.workload();
  const auto products = static_cast<double>(workload.products.size());
  return !workload.before && !workload.after && products > 16 * few_products &&
         products < 8.0 * workload.matrices.size() &&
         request.work().flops < 2 * 32 * 32 * products &&
         std::max({workload.matrices_size, workload.x_size, workload.y_size}) <= INT32_MAX;
}

}  // namespace

std::string ListVariant::list_objection(const Request& request) {
  if (request.workload().numbers != Numbers::real) {
    return "it takes only real numbers of the class's precision";
  }
  return request.workload().by_pointers ? "it takes no arrays of pointers" : "";
}

std::string ListVariant::why_left_out(const Task& task) const {
  const Request request(task);
  if (std::string objection = list_objection(request); !objection.empty()) {
    return objection;
  }
  const bool is_slow = request.batches().empty() ? has_small_unshared_matrices(request)
                                                 : is_for_batch_kernels(request);
  return is_slow ? "it would list all these products, so it runs only if it is named" : "";
}

}  // namespace cometune::kernels
