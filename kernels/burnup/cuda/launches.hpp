#pragma once

#include <cuda_runtime_api.h>

#include "cometune/kernels/burnup/bicgstab.hpp"
#include "cometune/kernels/burnup/sparse_lu.hpp"

namespace cometune::kernels::burnup {

/// As Plan::apply takes them.
struct Operands {
  const double* values = nullptr;
  const double* start = nullptr;
  double* end = nullptr;
  std::int64_t regions = 0;
};

/// Each thread takes regions in turn, in its own part of `room`, which is [number][thread].
struct Launch {
  int blocks = 0;
  int threads = 0;
  Complex<double>* room = nullptr;
};

void launch_steps(const SparseLu& solver, const Operands& operands, const Launch& launch,
                  cudaStream_t stream);
void launch_steps(const JacobiBicgstab& solver, const Operands& operands, const Launch& launch,
                  cudaStream_t stream);

/// Some of the regions as dense systems, for cuBLAS.
struct DenseSystems {
  int nuclides = 0;
  const std::int64_t* starts = nullptr;
  const int* columns = nullptr;
  Complex<double>* matrices = nullptr;  ///< [region][column][row]
  Complex<double>* vectors = nullptr;   ///< [region][row]
  std::int64_t first = 0;
  int count = 0;
};

/// Makes A t − θ I of matrices that are zeros, and takes the right sides from `end`.
void launch_filling(const DenseSystems& systems, const Operands& operands, Complex<double> theta,
                    cudaStream_t stream);

/// end ← factor · (end + 2 Re(α x)).
void launch_adding(const DenseSystems& systems, const Operands& operands, Complex<double> alpha,
                   double factor, cudaStream_t stream);

class Variant;

const Variant* cublas_variant();

}  // namespace cometune::kernels::burnup
