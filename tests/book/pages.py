"""Where the book's pages are."""

import ast
from pathlib import Path

import nbformat

ROOT = Path(__file__).parents[2]
BOOK = ROOT / "book"
CHAPTERS = sorted(BOOK.glob("[0-9]*.ipynb"))
NOTEBOOKS = sorted([*BOOK.glob("[!.]*.ipynb"), *BOOK.glob("appendix/[!.]*.ipynb")])
PAGES = sorted([*NOTEBOOKS, *BOOK.glob("*.md"), *BOOK.glob("appendix/*.md")])


def name(path):
    return path.stem


def tagged(cell, tag):
    return tag in cell.metadata.get("tags", [])


def functions_of(chapter, **names):
    """The functions that a chapter's cells define, solutions included. They can use `names`."""
    for cell in nbformat.read(BOOK / chapter, as_version=4).cells:
        if cell.cell_type == "code" and not tagged(cell, "exercise"):
            nodes = [n for n in ast.parse(cell.source).body if isinstance(n, ast.FunctionDef)]
            exec(compile(ast.Module(nodes, []), chapter, "exec"), names)
    return names
