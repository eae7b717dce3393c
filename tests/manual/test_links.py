"""Every link in the manual, and every page that the code names, leads somewhere."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md")), ROOT / "legacy/README.md"]
_FENCED = re.compile(r"^```.*?^```", re.DOTALL | re.MULTILINE)


def prose(page):
    return _FENCED.sub("", page.read_text())


def links(page):
    """Each file that the page links to, and the heading's anchor if there is one."""
    for target in re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`\n]*`", "", prose(page))):
        if "://" not in target:
            path, _, anchor = target.partition("#")
            yield (page.parent / path).resolve() if path else page, anchor


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_a_pages_links_resolve(page):
    broken = [
        f"{path}#{anchor}"
        for path, anchor in links(page)
        if not path.exists() or (anchor and anchor not in anchors(path))
    ]
    assert broken == []


def test_the_readme_leads_to_every_page():
    listed = {path for path, _ in links(ROOT / "README.md")}
    assert set(ROOT.glob("docs/**/*.md")) - listed == set()


def test_every_picture_is_shown():
    shown = {path for page in PAGES for path, _ in links(page)}
    assert set(ROOT.glob("docs/**/*.svg")) - shown == set()


def test_the_pages_that_the_code_names_exist():
    folders = ("herdrmux", "compat", "bin", "keymaps", "manifests", "examples", "skills")
    kinds = {".py", ".c", ".yaml", ".conf", ".sh", ".md"}
    files = (path for name in folders for path in (ROOT / name).rglob("*") if path.suffix in kinds)
    missing = [
        f"{path}: {name}"
        for path in files
        for name in re.findall(r"(?<![\w/])docs/[\w/-]+\.(?:md|svg)", path.read_text("latin-1"))
        if not (ROOT / name).exists()
    ]
    assert missing == []
