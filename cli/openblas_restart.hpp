#pragma once

namespace cometune::cli {

/// If OpenBLAS has fallen back to kernels for an older processor, starts this program again with
/// OPENBLAS_CORETYPE set, because OpenBLAS reads that only as it is loaded. It returns if the
/// kernels fit or the variable is set already.
void restart_if_openblas_misfits(char** argv);

}  // namespace cometune::cli
