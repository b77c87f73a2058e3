/* What a shared object must hold to be a kernel of Cometune: one COMETUNE_KERNEL and the function
 * cometune_kernel_gemv. It links no library of ours. The manual's page is kernels/own-kernels.md.
 */
#ifndef COMETUNE_KERNEL_H
#define COMETUNE_KERNEL_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Raised when an object that was built with an earlier header would no longer work. */
#define COMETUNE_KERNEL_VERSION 1

enum cometune_kernel_numbers {
  COMETUNE_KERNEL_REAL,
  COMETUNE_KERNEL_FP16,   /* the matrices are IEEE half-precision numbers, and the vectors floats */
  COMETUNE_KERNEL_BF16,   /* the matrices are bfloat16 numbers, and the vectors floats */
  COMETUNE_KERNEL_COMPLEX /* each number is its real part and then its imaginary one */
};

/* For each product p below count * vectors, with the matrix m = p / vectors:
 *
 *   y[p * rows + i] = beta * y[p * rows + i] +
 *       alpha * sum_j a[m * step + i * row_stride + j * column_stride] * x[p * columns + j]
 *
 * y must not be read when beta is 0. Sizes count numbers and are positive, one of the two strides
 * is 1, and the pointers have only the alignment of a number. */
struct cometune_kernel_batch {
  const void* a;
  const void* x;
  void* y;
  int64_t rows;
  int64_t columns;
  int64_t row_stride;
  int64_t column_stride;
  int64_t count;
  int64_t vectors;
  int64_t step;
  double alpha;
  double beta;
  int32_t numbers;      /* one of those that the description names */
  int32_t real_bytes;   /* 4 for float, or 8 for double */
  const int64_t* knobs; /* their values, in the order of the description */
  int32_t threads;      /* on a CPU, how many the kernel may use */
  void* stream;         /* on a GPU, the cudaStream_t on which all work must be queued */
};

/* Returns NULL, or a message that says why it failed. Several threads may call it at once. */
__attribute__((visibility("default"))) const char* cometune_kernel_gemv(
    const struct cometune_kernel_batch* batch);

__attribute__((visibility("default"))) extern const char cometune_kernel_description[];

/* Cometune finds the description by this mark in the file, without running any of its code. */
#define COMETUNE_KERNEL_MARK "\177cometune-kernel "
#define COMETUNE_KERNEL_QUOTED(number) #number
#define COMETUNE_KERNEL_TEXT(number) COMETUNE_KERNEL_QUOTED(number)

/* Describes the kernel, in a string literal with one entry on each line. */
#define COMETUNE_KERNEL(description)         \
  const char cometune_kernel_description[] = \
      COMETUNE_KERNEL_MARK COMETUNE_KERNEL_TEXT(COMETUNE_KERNEL_VERSION) "\n" description

#ifdef __cplusplus
}
#endif

#endif
