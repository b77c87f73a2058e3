/* For the CPU: sums a strip of rows at a time, in FP64.
 *
 *   cc -O3 -march=native -fopenmp -shared -fPIC -I PREFIX/include row-strips.c -o row-strips.so */
#include <cometune/kernel.h>
#include <stddef.h>

COMETUNE_KERNEL(
    "summary strips of rows, summed in FP64\n"
    "knob STRIP 16 8 64: rows that are summed together\n"
    "require STRIP >= 1 && STRIP <= 64\n");

static inline double load(const void* numbers, int64_t index, int is_double) {
  return is_double ? ((const double*)numbers)[index] : ((const float*)numbers)[index];
}

static inline void multiply(const struct cometune_kernel_batch* batch, int64_t product,
                            int is_double) {
  const int64_t strip = batch->knobs[0];
  for (int64_t top = 0; top < batch->rows; top += strip) {
    const int64_t height = batch->rows - top < strip ? batch->rows - top : strip;
    const int64_t corner = product / batch->vectors * batch->step + top * batch->row_stride;
    double sums[64];
    for (int64_t row = 0; row < height; ++row) {
      sums[row] = 0;
    }
    for (int64_t column = 0; column < batch->columns; ++column) {
      const double factor = load(batch->x, product * batch->columns + column, is_double);
      const int64_t start = corner + column * batch->column_stride;
      for (int64_t row = 0; row < height; ++row) {
        sums[row] += load(batch->a, start + row * batch->row_stride, is_double) * factor;
      }
    }
    for (int64_t row = 0; row < height; ++row) {
      const int64_t index = product * batch->rows + top + row;
      const double old = batch->beta == 0 ? 0 : batch->beta * load(batch->y, index, is_double);
      if (is_double) {
        ((double*)batch->y)[index] = batch->alpha * sums[row] + old;
      } else {
        ((float*)batch->y)[index] = (float)(batch->alpha * sums[row] + old);
      }
    }
  }
}

const char* cometune_kernel_gemv(const struct cometune_kernel_batch* batch) {
#pragma omp parallel for num_threads(batch->threads)
  for (int64_t product = 0; product < batch->count * batch->vectors; ++product) {
    /* With a constant, the compiler makes a copy of the loops for each type. */
    if (batch->real_bytes == 8) {
      multiply(batch, product, 1);
    } else {
      multiply(batch, product, 0);
    }
  }
  return NULL;
}
