# Adds the CUDA back end to cometune_kernels, or its absence.
