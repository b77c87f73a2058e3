"""`example`: what it copies is complete, and what the user has is safe."""

import pytest


def names_in(folder):
    return sorted(file.name for file in folder.iterdir())


def test_lists_every_dataset_and_each_copy_stands_alone(cometune, datasets):
    listed = {entry["name"]: entry["title"] for entry in cometune.json("example")["examples"]}
    problems = {file.stem for file in datasets.glob("*.yaml") if "materials" not in file.stem}
    assert set(listed) == problems | {file.stem for file in datasets.glob("workloads/*.json")}
    assert names_in(cometune.folder) == []

    for name in problems:
        problem = cometune.json("example", name, "-o", f"my cores/{name}")["files"][0]
        assert cometune.json("check", problem)["title"] == listed[name]
    assert cometune("example", "tall").stdout == "tall.json\n"


def test_examples_share_a_folder(cometune, datasets):
    for name in ("c5g7-2d", "c5g7-2d.yaml", "pwr-core"):
        cometune("example", name)
    expected = ["c5g7-2d-pin-powers.csv", "c5g7-2d.yaml", "c5g7-materials.yaml", "pwr-core.yaml"]
    assert names_in(cometune.folder) == expected
    for name in expected:
        assert (cometune.folder / name).read_bytes() == (datasets / name).read_bytes()


@pytest.mark.parametrize("name", ["c5g7-2d.yaml", "c5g7-materials.yaml"])
def test_the_users_file_is_never_replaced(cometune, name):
    (cometune.folder / name).write_text("mine")
    assert f"{name} is not known" in cometune("example", "c5g7-2d", status=2).stderr
    assert "is a file" in cometune("example", "c5g7-2d", "-o", name, status=2).stderr
    assert names_in(cometune.folder) == [name]
    assert (cometune.folder / name).read_text() == "mine"


def test_a_broken_link_is_the_users_too(cometune):
    (cometune.folder / "tall.json").symlink_to("unmounted/tall.json")
    cometune("example", "tall", status=2)
    assert (cometune.folder / "tall.json").is_symlink()


def test_a_misspelt_name_gets_the_nearest(cometune):
    assert "'c5g7-2d'" in cometune("example", "c5g7-2", status=2).stderr
