#include "cometune/kernels/cpu/tile_kernels.hpp"

namespace cometune::kernels::cpu {

// Of 32 registers, 24 hold sums.
constinit const TileSet avx512_tiles = make_tile_set<64, 12>();

}  // namespace cometune::kernels::cpu
