from types import SimpleNamespace

import pytest

from sentree.tables import as_text, open_table


@pytest.fixture
def read(tmp_path):
    """Save some content, read it as a table, and give back all that came of it."""

    def read(content, name="reviews.csv", **options):
        path = tmp_path / name
        if content is not None:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        notices = []
        with open_table(path, notify=notices.append, **options) as table:
            rows = list(table)
        return SimpleNamespace(
            table=table,
            columns=table.columns,
            rows=rows,
            cells=[[as_text(cell) for cell in row.cells] for row in rows],
            lines=[row.line for row in rows],
            notices=notices,
            told="\n".join(notices),
        )

    return read
