"""The pandas and Polars lines of docs/tables.md, run as they are written there."""

import re
from pathlib import Path

import pytest

import sentree

DOCS = (Path(__file__).parents[2] / "docs" / "tables.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(("package", "alias"), [("pandas", "pd"), ("polars", "pl")])
def test_the_documented_line(package, alias):
    module = pytest.importorskip(package)
    names = {
        alias: module,
        "sentree": sentree,
        "df": module.DataFrame({"text": ["Wonderful!", None, "Awful."]}),
    }
    exec(re.search(rf"^# {package}\n(.*)", DOCS, re.MULTILINE | re.IGNORECASE)[1], names)
    good, missing, bad = names["df"]["sentiment_score"]
    assert good > missing == 0 > bad
