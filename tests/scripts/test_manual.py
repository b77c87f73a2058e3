"""The manual's links lead somewhere, and its contents reach every page."""

import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
MANUAL = set((ROOT / "docs").rglob("*.md"))


def links_of(page):
    for target, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text()):
        yield (page.parent / target).resolve() if target else page, anchor


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_leads_somewhere():
    broken = [
        f"{page.name}: {target.name}#{anchor}"
        for page in {*MANUAL, ROOT / "README.md", ROOT / "CHANGELOG.md"}
        for target, anchor in links_of(page)
        if not target.exists() or (anchor and anchor not in anchors_of(target))
    ]
    assert broken == []


def test_the_contents_or_the_list_of_formats_name_every_page():
    lists = [ROOT / "docs/README.md", ROOT / "docs/formats/README.md"]
    assert MANUAL - {target for page in lists for target, _ in links_of(page)} == {lists[0]}
