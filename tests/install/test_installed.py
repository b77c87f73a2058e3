"""Uses the CPack archive of `build`, and the wheel that .ci/run leaves in `build-wheel`."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
CONSUMER = Path(__file__).parent / "consumer"
# CMake stops with an error if one of these is then required.
WITHOUT_THE_SOLVERS_DEPENDENCIES = [
    f"-DCMAKE_DISABLE_FIND_PACKAGE_{package}=ON"
    for package in ("HDF5", "yaml-cpp", "Eigen3", "CLI11", "benchmark", "GTest", "MPI")
]
C5G7_K = 1.18655


def run(*words, status=0):
    done = subprocess.run(list(map(str, words)), capture_output=True, text=True, check=False)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout if status == 0 else done.stderr


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, tmp_path_factory, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in list(os.environ):
        if name.startswith(("COMETUNE_", "PYTHON", "OPENBLAS_CORETYPE")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("COMETUNE_CACHE", str(tmp_path_factory.mktemp("cache")))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path_factory.mktemp("config")))


@pytest.fixture(scope="module")
def tree(tmp_path_factory):
    """The archive's content, moved to a name that tries the quoting."""
    folder = tmp_path_factory.mktemp("archive")
    run("cpack", "--config", ROOT / "build/CPackConfig.cmake", "-B", folder)
    (archive,) = folder.glob("*.tar.gz")
    run("tar", "--extract", "--file", archive, "--directory", folder)
    moved = (folder / archive.name.removesuffix(".tar.gz")).rename(folder / "moved trée")
    (moved / "venv").symlink_to(sys.prefix)
    return moved


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    """A virtual environment with the wheel, which is never activated."""
    folder = tmp_path_factory.mktemp("pip") / "my environment"
    (wheel,) = (ROOT / "build-wheel").glob("*.whl")
    run(sys.executable, "-m", "venv", folder)
    run(folder / "bin/python", "-m", "pip", "install", "--no-compile", wheel)
    return folder


def own_files(prefix):
    """pip keeps the tree inside the package."""
    return next(prefix.glob("lib/python*/site-packages/cometune"), prefix)


@pytest.fixture(params=["tree", "environment"])
def prefix(request):
    return request.getfixturevalue(request.param)


def test_solves_c5g7_and_writes_its_pages(prefix):
    program = prefix / "bin/cometune"
    run(program, "example", "c5g7-2d")
    quick = ["--histories", "2e5", "--space", 2, "--angle", 1]
    summary = json.loads(run(program, "solve", "c5g7-2d.yaml", "-o", "out", "--json", *quick))
    assert summary["k"] == pytest.approx(C5G7_K, abs=0.01)

    run(program, "view", "out")
    assert "C5G7" in Path("out/view.html").read_text()
    quick = ["--budget", 0, "--baselines", "none", "--time", 0.05, "--skip", "energy,roofline"]
    run(program, "bench", "c5g7-2d.yaml", "-o", "bench.json", *quick)
    run(program, "report", "bench.json")
    assert "C5G7" in Path("report/report.html").read_text()


def test_finds_its_own_shipped_profiles_through_a_link(prefix):
    Path("cometune").symlink_to(prefix / "bin/cometune")
    listed = json.loads(run("./cometune", "profiles", "--json"))["profiles"]
    shipped = (ROOT / "tuning/profiles/shipped").glob("*.json")
    expected = {own_files(prefix) / "share/cometune/profiles" / file.name for file in shipped}
    assert expected
    assert {Path(profile["path"]) for profile in listed} == expected


def test_seeks_no_library_in_the_current_folder(prefix):
    Path("libstdc++.so.6").write_text("not a library")
    assert run(prefix / "bin/cometune", "--version").startswith("cometune")


def test_each_python_package_finds_its_own_program(tree, environment, monkeypatch):
    ask = "from cometune.installation import find_program; print(find_program(), end='')"
    assert run(environment / "bin/python", "-c", ask) == str(
        own_files(environment) / "bin/cometune"
    )
    monkeypatch.setenv("PYTHONPATH", str(tree / "share/cometune/python"))
    assert run(sys.executable, "-c", ask) == str(tree / "bin/cometune")


IN_ONE_PROCESS = """
import h5py, numpy, cometune
print(cometune.kernels.gemv_batched(numpy.full((2, 3, 4), 2.0), numpy.ones((2, 4))).sum())
cometune.Solver("c5g7-2d.yaml", histories=2e5, space=2, angle=1, no_audit=True).solve(output="out")
print(h5py.File("out/results.h5").attrs["k"])
print(open("/proc/self/maps").read())
"""


def test_multiplies_and_solves_inside_python(tree, environment, monkeypatch):
    run(tree / "bin/cometune", "example", "c5g7-2d")
    of_wheel = run(environment / "bin/python", "-c", IN_ONE_PROCESS)
    monkeypatch.setenv("PYTHONPATH", str(tree / "share/cometune/python"))
    for printed in (of_wheel, run(sys.executable, "-c", IN_ONE_PROCESS)):
        total, k, libraries = printed.split("\n", 2)
        assert (float(total), float(k)) == (48, pytest.approx(C5G7_K, abs=0.01))
        assert "libmpi" not in libraries
    ours = [
        line for line in of_wheel.splitlines() if re.search("hdf5|blas|yaml-cpp|fmt|gomp", line)
    ]
    assert ours
    assert [line for line in ours if str(environment) not in line] == []


def build_with_cmake(tree, source):
    run("cmake", "-S", source.parent, "-B", ".", f"-DCMAKE_PREFIX_PATH={tree}")
    run("cmake", "--build", ".")


def build_with_pkg_config(tree, source):
    """By the command at the top of the example. Its words cannot hold the space of our tree."""
    Path("tree").symlink_to(tree)
    Path(source.name).symlink_to(source)
    command = re.search(r"(cc|gfortran) .*?-o example", source.read_text(), re.DOTALL)[0]
    run(
        "env",
        f"PKG_CONFIG_PATH={Path.cwd()}/tree/lib/pkgconfig",
        "sh",
        "-c",
        command.replace("!", ""),
    )


@pytest.mark.parametrize("build", [build_with_cmake, build_with_pkg_config])
@pytest.mark.parametrize("source", ["c/example.c", "fortran/example.f90"])
def test_the_examples_of_c_and_fortran(tree, source, build):
    build(tree, ROOT / "examples" / source)
    problem = tree / "share/cometune/datasets/sood-pua-1-0-in.yaml"
    printed = dict(line.split(": ") for line in run("./example", problem).splitlines())
    # The last row is (3, 13), and the last vector is (1000, 1000).
    assert (printed["one call"], printed["plan"]) == ("16000", "48000")
    # Problem 1 of LA-13511.
    assert abs(float(printed["k"]) - 2.612903) <= 2 * float(printed["bound"]) + 1e-6 <= 0.021
    assert float(printed["first pin"]) == pytest.approx(1, abs=0.01)
    assert "absent.yaml" in run("./example", "absent.yaml", status=1)


def test_the_fortran_module_has_every_function_of_the_library(tree):
    exported = set(
        run("nm", "--dynamic", "--defined-only", "-j", tree / "lib/libcometune.so").split()
    )
    headers = tree / "include/cometune"
    assert exported == set(re.findall(r"(cometune_\w+)\(", (headers / "cometune.h").read_text()))
    declared = set(re.findall(r"(cometune_\w+)\(", (headers / "cometune.f90").read_text()))
    # Python alone needs these two.
    assert exported - declared == {"cometune_release_threads", "cometune_results_list"}


def test_a_kernel_builds_against_the_installed_header(prefix):
    source = ROOT / "examples/kernels/row-strips.c"
    run(
        "cc", "-shared", "-fPIC", "-I", own_files(prefix) / "include", source, "-o", "row-strips.so"
    )
    assert "row-strips" in run(prefix / "bin/cometune", "kernels", "add", "row-strips.so")


def test_the_wheel_has_the_programs_version(environment):
    ask = "from importlib.metadata import version; print('cometune', version('cometune'))"
    assert run(environment / "bin/python", "-c", ask) == run(
        environment / "bin/cometune", "--version"
    )


def test_a_python_without_the_packages_is_one_message(tree, monkeypatch):
    run(sys.executable, "-m", "venv", "--without-pip", "bare")
    monkeypatch.setenv("COMETUNE_PYTHON", "bare/bin/python")
    (message,) = run(tree / "bin/cometune", "view", "out", status=1).splitlines()
    assert "bare/bin/python lacks" in message


def test_the_tree_stands_alone(tree):
    files = [file for file in tree.rglob("*") if file.name != "venv"]
    assert not [file for file in files if not file.resolve().is_relative_to(tree)]
    for file in tree.rglob("*.cmake"):
        assert str(ROOT) not in file.read_text(), file
    assert "Takeda" in (tree / "share/cometune/NOTICE").read_text()


def test_another_project_finds_the_package(tree):
    options = [f"-DCMAKE_PREFIX_PATH={tree}", *WITHOUT_THE_SOLVERS_DEPENDENCIES]
    run("cmake", "-S", CONSUMER, "-B", ".", *options)
    run("cmake", "--build", ".")
    assert float(run("./derivative").split()[-1]) < 1e-8


def test_another_project_fetches_only_the_libraries():
    commit = run("git", "-C", ROOT, "rev-parse", "HEAD").strip()
    options = [f"-DFETCH={ROOT.as_uri()}", f"-DCOMMIT={commit}", "-DCOMETUNE_CUDA=OFF"]
    run("cmake", "-S", CONSUMER, "-B", ".", *options, *WITHOUT_THE_SOLVERS_DEPENDENCIES)
    # Compiling the libraries once more would take minutes, so only the stranger's file is compiled.
    targets = run("cmake", "--build", ".", "--target", "help").split()
    ours = {target for target in targets if target.startswith("cometune")}
    assert ours == {"cometune_base", "cometune_family", "cometune_kernels", "cometune_profiles"}
    (source,) = (target for target in targets if target.endswith("spectral_derivative.o"))
    run("cmake", "--build", ".", "--target", source)
