// A worker that also serves the faulty variant, for the device named by its one argument.
#include <string_view>

#include "cometune/tuning/worker/worker.hpp"
#include "faulty_variant.hpp"

int main(int argc, char** argv) {
  using namespace cometune;
  const bool on_gpu = argc > 1 && std::string_view(argv[1]) == "cuda";
  return tuning::serve(testing::registry_with_faulty(on_gpu ? DeviceKind::cuda : DeviceKind::cpu));
}
