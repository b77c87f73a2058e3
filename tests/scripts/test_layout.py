"""The rules of docs/development/architecture.md that the build itself cannot enforce."""

import re
from collections import Counter, defaultdict
from graphlib import TopologicalSorter
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LIBRARY = ("base", "kernels", "harness", "ranks", "tuning", "solver", "bindings")
SOURCES = {
    path.relative_to(ROOT): path.read_text()
    for folder in LIBRARY
    for path in (ROOT / folder).rglob("*")
    if path.suffix in {".cpp", ".hpp", ".cu", ".cuh"}
}


def files_whose_code_has(pattern):
    return [
        str(path) for path, text in SOURCES.items() if re.search(pattern, re.sub("//.*", "", text))
    ]


def test_no_folders_include_each_other():
    uses = defaultdict(set)
    for path, text in SOURCES.items():
        for header in re.findall('#include "cometune/(.*)"', text):
            uses[path.parent] |= {Path(header).parent} - {path.parent}
    # This raises CycleError, naming the folders.
    order = list(TopologicalSorter(uses).static_order())
    assert order[0] == Path("base")


def test_no_folder_is_crowded():
    counts = Counter(path.parent for path in SOURCES)
    assert {folder: count for folder, count in counts.items() if count > 40} == {}


def test_the_library_names_no_option_of_the_program():
    # srun's own option is the one exception.
    assert files_whose_code_has(r'"[^"\n]*--(?!mpi=)[a-z]') == []


def test_the_library_neither_prints_nor_exits_nor_sets_variables():
    calls = r"\b(f?printf|f?puts|fmt::print|std::exit|_Exit|_exit|std::abort|setenv|putenv)\("
    assert files_whose_code_has(calls + "|std::(cout|cerr|clog)") == []
