#include "cometune/kernels/cpu/tile_kernels.hpp"

namespace cometune::kernels::cpu {

// Every 64-bit processor has at least 16 registers of 16 bytes.
constinit const TileSet portable_tiles = make_tile_set<16, 6>();

}  // namespace cometune::kernels::cpu
