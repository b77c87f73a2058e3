#include "cometune/kernels/cpu/variants.hpp"
#include "cometune/kernels/cuda/variants.hpp"

namespace cometune::kernels {

const Registry& default_registry() {
  static const Registry registry = [] {
    Registry all;
    for (const auto& variants : {cpu::variants(), cuda::variants()}) {
      for (const Variant* variant : variants) {
        all.add(gemv_family(), *variant);
      }
    }
    return all;
  }();
  return registry;
}

}  // namespace cometune::kernels
