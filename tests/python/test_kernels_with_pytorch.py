import gc

import numpy as np
import pytest
from array_libraries import cupy_with_gpu, on_host, product, torch_on, whole_numbers
from numpy.testing import assert_array_equal

from cometune import InputError
from cometune.kernels import Plan, forget_plans, gemv_batched

# One for each kind of kernel: staged, split sums, cuBLAS, tensor cores, and packed matrices.
SHAPES = [
    ((5000, 8, 8), (5000, 8)),
    ((2, 16, 40_000), (2, 40_000)),
    ((4096, 4096), (4096,)),
    ((35, 35), (20_000, 35)),
    ((8, 704, 1024), (8, 200, 1024)),
]


@pytest.fixture(params=["cpu", "cuda"])
def torch(request):
    module = torch_on(request.param)
    with module.device(request.param):
        yield module


@pytest.mark.parametrize("dtype", ["float64", "complex128"])
@pytest.mark.parametrize(
    ("of_a", "of_x"),
    [((3, 2, 4), (3, 4)), ((3, 2, 4), (3, 5, 4)), ((2, 4), (5, 4)), ((1, 2, 4), (3, 4))],
)
def test_the_gradients_match_finite_differences(torch, dtype, of_a, of_x):
    a, x = (torch.tensor(whole_numbers(*s, dtype=dtype), requires_grad=True) for s in (of_a, of_x))
    assert torch.autograd.gradcheck(lambda a, x: gemv_batched(a, x, alpha=2), (a, x))
    assert torch.autograd.gradgradcheck(gemv_batched, (a, x))


def test_the_operator_passes_the_checks_of_pytorch(torch):
    from cometune.kernels import pytorch

    a = torch.tensor(whole_numbers(3, 2, 4), requires_grad=True)
    x = torch.tensor(whole_numbers(3, 4), requires_grad=True)
    assert set(torch.library.opcheck(pytorch.gemv_batched, (a, x)).values()) == {"SUCCESS"}


def test_compiles_into_one_graph(torch):
    a, x = torch.tensor(whole_numbers(3, 2, 4)), torch.tensor(whole_numbers(3, 4))
    from cometune.kernels import pytorch

    compiled = torch.compile(
        lambda: 2 * pytorch.gemv_batched(a, x), backend="aot_eager", fullgraph=True
    )
    assert_array_equal(on_host(compiled()), 2 * product(a, x))


def test_no_gradient_is_dropped_without_a_word(torch):
    a = torch.ones(3, 2, 4, requires_grad=True)
    x, out = torch.ones(3, 4), torch.ones(3, 2)
    with pytest.raises(InputError, match="no gradient"):
        gemv_batched(a, x, out=out)
    with pytest.raises(InputError, match="no gradient"):
        Plan(a, x)
    loss = (a.sum(2) * out).sum()
    gemv_batched(a.detach(), x, out=out)
    with pytest.raises(RuntimeError, match="inplace"):
        loss.backward()


def test_refuses_a_forward_mode_derivative(torch):
    forward = torch.autograd.forward_ad
    with forward.dual_level(), pytest.raises(InputError, match="forward-mode"):
        gemv_batched(torch.ones(2, 3), forward.make_dual(torch.ones(3), torch.ones(3)))


@pytest.mark.parametrize("constant", [False, True])
def test_a_plan_follows_a_tensor_to_new_memory(torch, constant):
    a, x = torch.ones(5000, 8, 8), torch.ones(5000, 8)
    plan = Plan(a, x, constant=constant)
    for factor in (2, 3, 4):
        a.data = torch.full_like(a, factor)
        plan.update()
        assert torch.equal(plan(x), torch.full_like(x, 8 * factor))


def test_takes_conjugates_and_bfloat16(torch):
    a = torch.tensor(whole_numbers(3, 4, 4, dtype=np.complex64))
    x = torch.tensor(whole_numbers(3, 4, dtype=np.complex64))
    expected = product(on_host(a).conj(), on_host(x).conj())
    assert_array_equal(on_host(gemv_batched(a.conj(), x.conj())), expected)
    a, x = a.real.bfloat16(), x.real.bfloat16()
    assert_array_equal(on_host(gemv_batched(a, x)), product(a, x))
    with pytest.raises(InputError, match="two libraries"):
        gemv_batched(a, np.ones((3, 4), np.float32))


def on_gpu(torch, *shapes):
    return (torch.tensor(whole_numbers(*shape), device="cuda") for shape in shapes)


def exact_product(a, x):
    a, x = a.double(), x.double()
    return (x @ a.mT if x.ndim == a.ndim else (a @ x[..., None])[..., 0]).float()


def test_refuses_arrays_on_two_devices():
    torch = torch_on("cuda")
    with pytest.raises(InputError, match="x is on cpu, but a is on cuda:0"):
        gemv_batched(torch.ones(2, 2, device="cuda"), torch.ones(2))


@pytest.mark.parametrize(("of_a", "of_x"), SHAPES)
def test_runs_in_order_on_the_current_stream(of_a, of_x):
    torch = torch_on("cuda")
    a, x = on_gpu(torch, of_a, of_x)
    expected = exact_product(a, x + 1)
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):
        for multiply in (Plan(a, x), lambda x: gemv_batched(a, x)):
            multiply(x)
            late = torch.zeros_like(x)
            torch.cuda._sleep(20_000_000)
            assert torch.equal(multiply(late.copy_(x + 1)), expected)


def test_runs_in_order_on_the_current_stream_of_cupy():
    cupy = cupy_with_gpu()
    a, x = cupy.array(whole_numbers(64, 8, 8)), cupy.array(whole_numbers(64, 8))
    with cupy.cuda.Stream(non_blocking=True):
        late, slow = cupy.zeros_like(x), cupy.ones((4096, 4096))
        gemv_batched(a, late + 1)
        slow @ slow @ slow
        late += x
        assert_array_equal(on_host(gemv_batched(a, late)), product(a, x))


def test_a_capture_on_a_blocking_stream_needs_a_plan():
    cupy = cupy_with_gpu()
    a, x = cupy.array(whole_numbers(64, 8, 8)), cupy.array(whole_numbers(64, 8))
    y, plan = cupy.zeros_like(x), Plan(a, x)
    with cupy.cuda.Stream() as stream:
        stream.begin_capture()
        with pytest.raises(InputError, match="non-blocking"):
            gemv_batched(a, x, out=y)
        plan(x, out=y)
        stream.end_capture().launch(stream)
        assert_array_equal(on_host(y), product(a, x))


@pytest.mark.parametrize(("of_a", "of_x"), SHAPES)
def test_a_cuda_graph_replays_both_passes(of_a, of_x):
    torch = torch_on("cuda")
    a, x, weights = on_gpu(torch, of_a, of_x, (*of_x[:-1], of_a[-2]))
    a.requires_grad_()
    x.requires_grad_()
    with torch.cuda.stream(torch.cuda.Stream()):
        torch.autograd.grad(gemv_batched(a, x), (a, x), weights)
    torch.cuda.synchronize()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        y = gemv_batched(a, x)
        _, of_vectors = torch.autograd.grad(y, (a, x), weights)
    # The graph must keep its plans through this.
    gc.collect()
    forget_plans()
    with torch.no_grad():
        for _ in range(2):
            a += 1
            x -= 1
            graph.replay()
            assert torch.equal(y, exact_product(a, x))
            assert torch.equal(of_vectors, exact_product(a.mT, weights))
