import datetime
import gzip
import json
from decimal import Decimal

import pytest
import xlsxwriter

from sentree.core.errors import InputError
from sentree.tables import write_table

RECORDS = [{"id": "007", "text": "Good café."}, {"id": 8, "text": None, "tags": ["a", {"b": 1}]}]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.json", json.dumps(RECORDS)),
        ("a.json", json.dumps(RECORDS, indent=2, ensure_ascii=False).encode("utf-16")),
        ("a.json", json.dumps({"count": 2, "reviews": RECORDS})),
        ("a.jsonl", "\r\n\r\n".join(map(json.dumps, RECORDS))),
        ("unnamed", gzip.compress("\n".join(map(json.dumps, RECORDS)).encode())),
    ],
)
def test_json_keeps_types_and_late_fields(read, name, content):
    result = read(content, name)
    assert result.columns == ["id", "text", "tags"]
    assert [row.cells for row in result.rows] == [["007", "Good café.", None], [8, None, ["a", {"b": 1}]]]


def test_a_json_array_on_one_long_line(read):
    records = [{"id": number, "text": 'é"' * (number % 90), "ok": True} for number in range(4000)]
    assert [row.cells for row in read(json.dumps(records), "a.json").rows] == [[*r.values()] for r in records]


@pytest.mark.parametrize(
    ("content", "line"),
    [
        ('{"text": "a"}\n\n{"text": "b",}\n', 3),
        ('{"text": "a"}\n{"text": "b\n{"text": "c"}\n', 2),
        ('[{"text": "a"},\n{"text": "b"}', 2),
        ('[{"text": "a"}]\n[{"text": "b"}]', 2),
        ("[" * 100_000, 1),
    ],
    ids=["comma", "unclosed string", "cut short", "two arrays", "deep"],
)
def test_broken_json_names_its_line(read, content, line):
    with pytest.raises(InputError, match=f"line {line}: "):
        read(content, "a.json")


@pytest.fixture
def workbook(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx", {"default_date_format": "yyyy-mm-dd"}) as book:
        book.add_worksheet("Cover").write_column(0, 0, ["Spring survey", "For internal use"])
        sheet = book.add_worksheet("Answers")
        sheet.write(1, 1, "All the answers")
        sheet.write_row(3, 1, ["id", "day", "text"])
        sheet.write_row(4, 1, ["007", datetime.date(2024, 3, 14), "Good value and fast delivery."])
        sheet.write_row(6, 1, [8, None, "It broke in a day."])
        book.add_worksheet("Empty")


def test_a_workbook_gives_its_wordiest_sheet_and_says_so(read, workbook):
    result = read(None, "a.xlsx")
    assert result.columns == ["id", "day", "text"]
    assert [row.cells[:2] for row in result.rows] == [["007", datetime.date(2024, 3, 14)], [8, None]]
    assert result.lines == [5, 7]
    assert "'Answers'; for 'Cover', give --sheet" in result.told


def test_a_sheet_is_chosen_by_name_or_number(read, workbook):
    assert read(None, "a.xlsx", sheet="cover").cells[-1] == ["For internal use"]
    assert read(None, "a.xlsx", sheet="3").cells == []
    with pytest.raises(InputError, match="one of 'Cover', 'Answers', 'Empty'"):
        read(None, "a.xlsx", sheet="Data")


def test_a_damaged_workbook(read, workbook, tmp_path):
    with pytest.raises(InputError, match="not a workbook that can be read"):
        read((tmp_path / "a.xlsx").read_bytes()[:900], "b.xlsx")


def test_parquet_keeps_its_types(read, tmp_path):
    pa, pq = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    original = pa.table(
        {
            "small": pa.array([1, None], pa.int8()),
            "price": [Decimal("1.10"), None],
            "when": pa.array([1_700_000_000_123_456_789, None], pa.timestamp("ns", "UTC")),
            "tags": [["a"], []],
            "pairs": pa.array([[("a", 1)], None], pa.map_(pa.string(), pa.int32())),
            "kind": pa.array(["x", "y"]).dictionary_encode(),
            "raw": [b"\xff", None],
            "text": ["Good.", None],
        }
    )
    pq.write_table(original, tmp_path / "a.parquet")
    result = read(None, "a.parquet")
    rows = [row.cells for row in result.rows]
    write_table(tmp_path / "b.parquet", result.columns, rows, format="parquet", types=result.table.types)
    assert pq.read_table(tmp_path / "b.parquet").equals(pq.read_table(tmp_path / "a.parquet"))
    with pytest.raises(InputError, match="damaged"):
        read((tmp_path / "a.parquet").read_bytes()[:-30], "c.parquet")


def test_parquet_settles_types_on_the_whole_column(read, tmp_path):
    pytest.importorskip("pyarrow")
    rows = [[1, 1, None]] * 10_001 + [[0.5, "x", True]]
    write_table(tmp_path / "a.parquet", ["a", "a", ""], rows, format="parquet")
    result = read(None, "a.parquet")
    assert result.columns == ["a", "a_2", "column_3"]
    assert [result.rows[0].cells, result.rows[-1].cells] == [[1.0, "1", None], [0.5, "x", True]]
