#pragma once

#include <vector>

#include "cometune/base/device.hpp"

/// What the tensor-core variants' cost models share.
namespace cometune::kernels::cuda::tensor {

/// When the last task ends, if each starts, in order, as soon as one of the `workers` is free.
double finishing_time(const std::vector<double>& durations, int workers);

/// The time of arithmetic and memory traffic that overlap: the longer, and more if they are close.
double overlapped(double arithmetic, double traffic);

double clock_hertz(const DeviceInfo& gpu);

/// Such a card has slower tensor cores than those of data centres.
bool is_consumer_card(const DeviceInfo& gpu);

}  // namespace cometune::kernels::cuda::tensor
