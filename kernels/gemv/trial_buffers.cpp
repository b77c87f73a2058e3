#include "cometune/kernels/gemv/trial_buffers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "cometune/base/error.hpp"

namespace cometune::kernels {
namespace {

constexpr unsigned char poison = 0xff;  // NaN, in every format
constexpr std::size_t margin_bytes = 4096;

std::uint32_t key_for(std::uint32_t key, DataKind kind) {
  return key + 16 * (1 + static_cast<std::uint32_t>(kind));
}

}  // namespace

TrialBuffers::TrialBuffers(const Request& request, std::uint64_t seed)
    : request_(request),
      key_(scramble(scramble(seed >> 32) + static_cast<std::uint32_t>(seed))),
      x_{allocate(request.given().x_size * request.vector_number_bytes(), Memory::explicit_copies)},
      y_(allocate(y_bytes() + 2 * margin_bytes, Memory::explicit_copies)) {}

Buffer TrialBuffers::allocate(std::size_t bytes, Memory memory) const {
  Device& device = request_.device();
  if (bytes > device.free_bytes()) {
    throw OutOfMemory(fmt::format("{} needs a buffer of {:.3g} GB, and {} has {:.3g} GB free",
                                  request_.work().name, bytes / 1e9, device.info().name,
                                  device.free_bytes() / 1e9));
  }
  Buffer buffer = device.allocate(bytes, memory);
  device.fill(buffer.get(), poison, bytes);
  return buffer;
}

void TrialBuffers::use(Memory memory) {
  if (!matrices_.contains(memory)) {
    const std::size_t bytes = request_.given().matrices_size * request_.matrix_number_bytes();
    matrices_.emplace(memory, Filled{allocate(bytes, memory)});
  }
  memory_ = memory;
}

void* TrialBuffers::y() const {
  return static_cast<char*>(y_.get()) + margin_bytes;
}

Recipe TrialBuffers::matrix_recipe(DataKind kind) const {
  return {scramble(key_for(key_, kind)), kind != DataKind::positive};
}

Recipe TrialBuffers::input_recipe(DataKind kind) const {
  return {scramble(key_for(key_, kind) + 1), kind != DataKind::positive, kind == DataKind::scaled};
}

void TrialBuffers::distrust() {
  x_.kind.reset();
  for (auto& [memory, filled] : matrices_) {
    filled.kind.reset();
  }
}

void TrialBuffers::poison_output() {
  request_.device().fill(y_.get(), poison, y_bytes() + 2 * margin_bytes);
}

bool TrialBuffers::margins_are_intact() const {
  std::array<unsigned char, 2 * margin_bytes> margins{};
  request_.device().download(margins.data(), y_.get(), margin_bytes);
  request_.device().download(margins.data() + margin_bytes, static_cast<char*>(y()) + y_bytes(),
                             margin_bytes);
  return std::ranges::all_of(margins, [](unsigned char byte) { return byte == poison; });
}

}  // namespace cometune::kernels
