// Small matrices: LANES threads share the sum of one row, and a block takes many rows.
#pragma cometune summary a few threads for each row of a small matrix
#pragma cometune numbers real fp16 bf16
#pragma cometune knob THREADS 256 128 512 : threads in a block
#pragma cometune knob LANES 1 2 4 8 : threads that share a row
#pragma cometune knob REPEATS 2 1 4 : rows that a thread takes
#pragma cometune require LANES <= COLUMNS
#pragma cometune block THREADS
#pragma cometune grid divide_up(COUNT * VECTORS * ROWS, THREADS / LANES * REPEATS)

__global__ void __launch_bounds__(THREADS) gemv(Batch batch) {
  constexpr int spacing = THREADS / LANES;
  const long long outputs = batch.count * batch.vectors * ROWS;
  const long long first = 1LL * blockIdx.x * spacing * REPEATS + threadIdx.x / LANES;
  const int lane = threadIdx.x % LANES;
  Number sums[REPEATS] = {};
#pragma unroll
  for (int turn = 0; turn < REPEATS; ++turn) {
    const unsigned long long output = min(first + turn * spacing, outputs - 1);
    const long long product = output / ROWS;
    const long long matrix = batch.vectors == 1 ? product : product / batch.vectors;
    const Entry* row = batch.a + matrix * batch.step + output % ROWS * ROW_STRIDE;
    const Number* x = batch.x + product * COLUMNS;
#pragma unroll 16
    for (int column = lane; column < COLUMNS; column += LANES) {
      sums[turn] += row[1LL * column * COLUMN_STRIDE] * x[column];
    }
  }
#pragma unroll
  for (int turn = 0; turn < REPEATS; ++turn) {
    for (int distance = LANES / 2; distance > 0; distance /= 2) {
      sums[turn] += __shfl_xor_sync(~0U, sums[turn], distance);
    }
    if (const long long output = first + turn * spacing; lane == 0 && output < outputs) {
      const Number old = batch.beta == 0 ? 0 : batch.beta * batch.y[output];
      batch.y[output] = batch.alpha * sums[turn] + old;
    }
  }
}
