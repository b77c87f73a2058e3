! Multiplies a batch in two ways, and solves a reactor problem. Usage: example PROBLEM.yaml
!
!   gfortran $(pkg-config --variable=fortran_module cometune) example.f90 \
!     $(pkg-config --libs cometune) -o example
program example
  use, intrinsic :: iso_c_binding
  use cometune
  implicit none
  type(c_ptr) :: cpu
  character(1000) :: problem

  call check(cometune_context_create(cpu, device="cpu"))
  call multiply()
  if (command_argument_count() > 0) then
    call get_command_argument(1, problem)
    call solve()
  end if
  call cometune_context_destroy(cpu)

contains

  subroutine check(status)
    integer, intent(in) :: status
    if (status /= COMETUNE_OK) error stop cometune_message()
  end subroutine

  subroutine multiply()
    integer, parameter :: rows = 3, columns = 2, count = 1000
    real(c_double), target, save :: a(rows, columns, count), x(columns, count), y(rows, count)
    type(c_ptr) :: plan
    integer :: row, column, matrix

    do concurrent (row = 1:rows, column = 1:columns, matrix = 1:count)
      a(row, column, matrix) = row + 10 * (column - 1)
    end do
    x = spread([(matrix, matrix = 1, count)], 1, columns)

    ! With the arguments of cublasDgemvStridedBatched: y = A x.
    call check(cometune_dgemv_strided_batched(cpu, COMETUNE_OP_N, rows, columns, 1d0, &
      a, rows, int(rows * columns, c_int64_t), x, 1, int(columns, c_int64_t), &
      0d0, y, 1, int(rows, c_int64_t), count))
    print '(a, i0)', "one call: ", nint(y(rows, count))

    ! With a plan: y = 2 A x + y.
    call check(cometune_plan_batch(cpu, &
      cometune_batch(rows, columns, count, accuracy=COMETUNE_FP64), plan))
    call check(cometune_plan_update(plan, c_loc(a), c_null_ptr))
    call check(cometune_plan_apply(plan, 2d0, c_loc(x), 1d0, c_loc(y), c_null_ptr))
    print '(a, i0)', "plan: ", nint(y(rows, count))
    print '(2a)', "kernel: ", cometune_plan_kernel(plan)
    call cometune_plan_destroy(plan)
  end subroutine

  subroutine solve()
    type(c_ptr) :: solver, results
    type(cometune_array) :: array
    real(c_double) :: k, bound
    real(c_double), pointer :: powers(:)

    call check(cometune_solver_create(cpu, solver))
    call check(cometune_solver_set(solver, "target_error", 1000d0))
    call check(cometune_solver_set_problem(solver, problem))
    call check(cometune_solve(solver, results))

    call check(cometune_results_number(results, "k", k))
    call check(cometune_results_number(results, "k_bound", bound))
    call check(cometune_results_array(results, "pins/power", array))
    call c_f_pointer(array%data, powers, [array%size])
    print '(a, f8.6)', "k: ", k, "bound: ", bound
    print '(a, f6.4)', "first pin: ", powers(1)
    call cometune_results_destroy(results)
    call cometune_solver_destroy(solver)
  end subroutine

end program
