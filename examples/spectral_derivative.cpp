// Differentiates sin(x) on a line of spectral elements of three orders. Elements of one order
// share a differentiation matrix, so the whole derivative is one batch of matrix-vector products.
//
//   spectral_derivative [WORKLOAD.json]
//
// With a file name it also writes its workload there. After `cometune tune WORKLOAD.json
// --accuracy fp64`, the next run finds the profile.

#include <algorithm>
#include <array>
#include <cmath>
#include <fstream>
#include <iostream>
#include <numbers>
#include <vector>

#include "cometune/kernels/batched_gemv.hpp"
#include "cometune/tuning/profiles/choice.hpp"

namespace {

using namespace cometune;

constexpr std::array points_per_element{16, 24, 40};
constexpr int elements = 3000;

/// Chebyshev points on [−1, 1].
double point(int index, int count) {
  return -std::cos(std::numbers::pi * index / (count - 1));
}

/// Appends the column-major matrix that turns values at the points into slopes there. It follows
/// from the barycentric formula, whose weights are ±1, halved at both ends.
void append_differentiation_matrix(int count, std::vector<double>& matrices) {
  const auto weight = [&](int index) {
    return (index % 2 == 0 ? 1.0 : -1.0) * (index == 0 || index == count - 1 ? 0.5 : 1.0);
  };
  matrices.resize(matrices.size() + count * count);
  double* matrix = matrices.data() + matrices.size() - count * count;
  for (int row = 0; row < count; ++row) {
    for (int column = 0; column < count; ++column) {
      if (column != row) {
        const double entry =
            weight(column) / weight(row) / (point(row, count) - point(column, count));
        matrix[column * count + row] = entry;
        matrix[row * count + row] -= entry;
      }
    }
  }
}

kernels::Buffer copy_to(kernels::Device& device, const std::vector<double>& numbers) {
  kernels::Buffer buffer = device.allocate(numbers.size() * sizeof(double));
  device.upload(buffer.get(), numbers.data(), numbers.size() * sizeof(double));
  return buffer;
}

/// Returns the largest error of the derivative.
double differentiate(const char* workload_file) {
  // Describe: one matrix for each order, one product for each element.
  kernels::WorkloadBuilder builder{{"spectral-derivative"}};
  std::vector<double> matrices;
  for (const int count : points_per_element) {
    builder.add_matrix(count, count);
    append_differentiation_matrix(count, matrices);
  }
  std::vector<double> positions;
  for (int element = 0; element < elements; ++element) {
    const int order = element % std::ssize(points_per_element);
    builder.add_vectors(order, 1);
    for (int index = 0; index < points_per_element[order]; ++index) {
      positions.push_back(2.0 * element + point(index, points_per_element[order]));
    }
  }
  if (workload_file != nullptr &&
      !(std::ofstream(workload_file) << workload_to_json(builder.workload) << std::flush)) {
    throw Failure(std::string("cannot write ") + workload_file);
  }

  // Plan: on the GPU if there is one, with a profile if there is one.
  const kernels::Request request(builder.workload, kernels::open_device(), kernels::Accuracy::fp64);
  const profiles::Choice choice = profiles::choose_kernel(request, profiles::default_cache());
  kernels::BatchedGemv<double> derivative(request, choice.candidate);
  std::cout << derivative.kernel() << '\n' << choice.reason << '\n';

  // Apply: the buffers are the caller's, and could as well come from cudaMalloc.
  std::vector<double> values(positions.size());
  std::ranges::transform(positions, values.begin(), [](double x) { return std::sin(x); });
  kernels::Device& device = request.device();
  const kernels::Buffer a = copy_to(device, matrices);
  const kernels::Buffer x = copy_to(device, values);
  const kernels::Buffer y = device.allocate(values.size() * sizeof(double));
  derivative.update_matrices(static_cast<const double*>(a.get()));
  derivative.apply(static_cast<const double*>(x.get()), static_cast<double*>(y.get()));
  device.download(values.data(), y.get(), values.size() * sizeof(double));

  double worst = 0;
  for (std::size_t index = 0; index < values.size(); ++index) {
    const double error = std::abs(values[index] - std::cos(positions[index]));
    worst = std::isnan(error) ? INFINITY : std::max(worst, error);
  }
  return worst;
}

}  // namespace

int main(int count, char** arguments) {
  try {
    const double error = differentiate(count > 1 ? arguments[1] : nullptr);
    std::cout << "largest difference from cos(x): " << error << '\n';
    return error < 1e-8 ? 0 : 1;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
