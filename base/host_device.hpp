#pragma once

/// Marks a function that both the host and the GPU compile.
#ifdef __CUDACC__
#define COMETUNE_HOST_DEVICE __host__ __device__
#else
#define COMETUNE_HOST_DEVICE
#endif
