#include "cometune/kernels/cpu/tile_kernels.hpp"

namespace cometune::kernels::cpu {

// Of 16 registers, 12 hold sums.
constinit const TileSet avx2_tiles = make_tile_set<32, 6>();

}  // namespace cometune::kernels::cpu
