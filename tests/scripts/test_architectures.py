"""What cmake/CudaArchitectures.cmake compiles for. nvcc and nvidia-smi are mocks."""

import shutil
import subprocess
from pathlib import Path

import pytest

MODULE = Path(__file__).resolve().parents[2] / "cmake/CudaArchitectures.cmake"
CUDA_12_4 = "50 52 53 60 61 62 70 72 75 80 86 87 89 90"
CUDA_13_0 = "75 80 86 87 88 89 90 100 110 103 120 121"
PROJECT = f"""
cmake_minimum_required(VERSION 3.25)
project(architectures NONE)
set(CMAKE_SYSTEM_PROCESSOR x86_64)
set(CMAKE_CUDA_COMPILER nvcc)
include("{MODULE}")
cometune_choose_targets(general "${{WANTED}}")
cometune_ampere_targets(ampere "${{general}}")
cometune_nvcc_flags(flags "${{general}}")
foreach(name general ampere flags)
  list(JOIN ${{name}} " " text)
  file(WRITE ${{PROJECT_BINARY_DIR}}/${{name}} "${{text}}")
endforeach()
"""


@pytest.fixture
def configure(tmp_path):
    def run(wanted="", cards=None, toolkit=CUDA_13_0):
        mocks = {
            "nvcc": f"printf 'sm_%s\\n' {toolkit}",
            "nvidia-smi": f"printf '%s\\n' {cards}" if cards else "echo no driver 8.0; exit 9",
        }
        for tool, body in mocks.items():
            (tmp_path / tool).write_text(f"#!/bin/sh\n{body}\n")
            (tmp_path / tool).chmod(0o755)
        (tmp_path / "CMakeLists.txt").write_text(PROJECT)
        done = subprocess.run(
            [shutil.which("cmake"), ".", f"-DWANTED={wanted}"],
            cwd=tmp_path,
            env={"PATH": f"{tmp_path}:{Path(shutil.which('make')).parent}"},
            capture_output=True,
            text=True,
            check=False,
        )
        if done.returncode != 0:
            raise ValueError(" ".join(done.stderr.split()))
        return {name: (tmp_path / name).read_text() for name in ("general", "ampere", "flags")}

    return run


def test_without_a_card_hopper_gets_machine_code_and_the_rest_ptx(configure):
    assert configure() == {
        "general": "sm_90 compute_75",
        "ampere": "sm_90 compute_80",
        "flags": "-gencode=arch=compute_90,code=sm_90 -gencode=arch=compute_75,code=compute_75",
    }


@pytest.mark.parametrize(
    ("cards", "toolkit", "general", "ampere"),
    [
        ("7.5", CUDA_13_0, "sm_75 compute_75", "compute_80"),
        ("8.0 8.0 12.0", CUDA_13_0, "sm_80 sm_120 compute_75", "sm_80 sm_120 compute_80"),
        ("10.7", CUDA_13_0, "sm_103 compute_75", "sm_103 compute_80"),
        ("7.0 8.9 10.0", CUDA_12_4, "sm_89 compute_75", "sm_89 compute_80"),
    ],
)
def test_the_cards_at_hand_get_machine_code(configure, cards, toolkit, general, ampere):
    for wanted in ("", "native"):
        found = configure(wanted, cards, toolkit)
        assert (found["general"], found["ampere"]) == (general, ampere)


def test_a_card_is_remembered_until_another_is_seen(configure):
    configure(cards="8.0")
    assert configure()["general"] == "sm_80 compute_75"
    assert configure(cards="8.9")["general"] == "sm_89 compute_75"


@pytest.mark.parametrize(
    ("wanted", "toolkit", "general"),
    [
        ("all-major", CUDA_13_0, "sm_75 sm_80 sm_90 sm_100 sm_120 compute_120"),
        ("all-major", CUDA_12_4, "sm_75 sm_80 sm_90 compute_90"),
        ("all", CUDA_12_4, "sm_75 sm_80 sm_86 sm_87 sm_89 sm_90 compute_90"),
        ("70;80-real;90a;100-virtual", CUDA_13_0, "sm_80 sm_90 compute_90 compute_100"),
        ("52", CUDA_12_4, "sm_86 compute_75"),
    ],
)
def test_what_is_asked_for_comes_before_the_card(configure, wanted, toolkit, general):
    assert configure(wanted, "8.6", toolkit)["general"] == general


@pytest.mark.parametrize(
    ("wanted", "message"),
    [("8.0", "'8.0'. Give native, all-major"), ("100", "knows only 75, 80, 86, 87, 89, 90")],
)
def test_a_wrong_value_is_refused(configure, wanted, message):
    with pytest.raises(ValueError, match=message):
        configure(wanted, toolkit=CUDA_12_4)
