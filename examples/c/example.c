/* Multiplies a batch in two ways, and solves a reactor problem. Usage: example PROBLEM.yaml
 *
 *   cc example.c $(pkg-config --cflags --libs cometune) -o example
 */
#include <cometune/cometune.h>
#include <stdio.h>
#include <stdlib.h>

enum { rows = 3, columns = 2, count = 1000 };

static void check(cometune_status status) {
  if (status != COMETUNE_OK) {
    fprintf(stderr, "%s\n", cometune_message());
    exit(EXIT_FAILURE);
  }
}

static void multiply(cometune_context* cpu) {
  static double a[count][columns][rows];
  static double x[count][columns];
  static double y[count][rows];
  for (int matrix = 0; matrix < count; ++matrix) {
    for (int column = 0; column < columns; ++column) {
      x[matrix][column] = matrix + 1;
      for (int row = 0; row < rows; ++row) {
        a[matrix][column][row] = 1 + row + 10 * column;
      }
    }
  }

  /* With the arguments of cublasDgemvStridedBatched: y = A x. */
  const double one = 1;
  const double zero = 0;
  check(cometune_dgemv_strided_batched(cpu, COMETUNE_OP_N, rows, columns, &one, a[0][0], rows,
                                       rows * columns, x[0], 1, columns, &zero, y[0], 1, rows,
                                       count));
  printf("one call: %.0f\n", y[count - 1][rows - 1]);

  /* With a plan: y = 2 A x + y. */
  const cometune_batch batch = {
      .rows = rows, .columns = columns, .count = count, .accuracy = COMETUNE_FP64};
  cometune_plan* plan = NULL;
  check(cometune_plan_batch(cpu, &batch, &plan));
  check(cometune_plan_update(plan, a, NULL));
  check(cometune_plan_apply(plan, 2, x, 1, y, NULL));
  printf("plan: %.0f\nkernel: %s\n", y[count - 1][rows - 1], cometune_plan_kernel(plan));
  cometune_plan_destroy(plan);
}

static void solve(cometune_context* context, const char* problem) {
  cometune_solver* solver = NULL;
  cometune_results* results = NULL;
  check(cometune_solver_create(context, &solver));
  check(cometune_solver_set(solver, "target_error", 1000));
  check(cometune_solver_set_problem(solver, problem, NULL));
  check(cometune_solve(solver, NULL, &results));

  double k = 0;
  double bound = 0;
  cometune_array powers;
  check(cometune_results_number(results, "k", &k));
  check(cometune_results_number(results, "k_bound", &bound));
  check(cometune_results_array(results, "pins/power", &powers));
  printf("k: %.6f\nbound: %.6f\n", k, bound);
  printf("first pin: %.4f\n", ((const double*)powers.data)[0]);
  cometune_results_destroy(results);
  cometune_solver_destroy(solver);
}

int main(int argc, char** argv) {
  cometune_context* cpu = NULL;
  check(cometune_context_create("cpu", NULL, &cpu));
  multiply(cpu);
  if (argc > 1) {
    solve(cpu, argv[1]);
  }
  cometune_context_destroy(cpu);
  return EXIT_SUCCESS;
}
