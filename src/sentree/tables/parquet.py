"""Reading and writing Parquet, which needs the `parquet` extra."""

import datetime
import pickle
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import IO, Any

from sentree.core.errors import InputError
from sentree.core.extras import require
from sentree.tables.cells import as_text, unique_names
from sentree.tables.table import Notices, Row, Table

pa = require("pyarrow", "parquet")
pq = require("pyarrow.parquet", "parquet")

_BATCH_ROWS = 4000
_ARROW_TYPES = {
    frozenset([str]): pa.string(),
    frozenset([bool]): pa.bool_(),
    frozenset([int]): pa.int64(),
    frozenset([float]): pa.float64(),
    frozenset([int, float]): pa.float64(),
    frozenset([datetime.date]): pa.date32(),
    frozenset([datetime.datetime]): pa.timestamp("us"),
}


def table_from_parquet(file: IO[bytes], notices: Notices) -> Table:
    def damaged(error: Exception) -> InputError:
        problem = str(error).strip().partition("\n")[0]
        return InputError(f"{notices.name}: the Parquet data is damaged ({problem}); fetch it again")

    def rows() -> Iterator[Row]:
        line = 0
        try:
            for batch in parquet.iter_batches(batch_size=1000, use_threads=False):
                for cells in zip(*map(_values, batch.columns), strict=True):
                    line += 1
                    yield Row(line, list(cells))
        except (pa.ArrowException, OSError) as error:
            raise damaged(error) from None

    try:
        parquet = pq.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
    except (pa.ArrowException, OSError) as error:
        raise damaged(error) from None
    schema = parquet.schema_arrow
    return Table(schema.names, rows(), notices, types=schema.types, row_count=parquet.metadata.num_rows)


def _values(column: Any) -> list[Any]:
    try:
        return column.to_pylist()
    except (ValueError, OverflowError):  # Python's times have no nanoseconds.
        return column.cast(pa.string()).to_pylist()


def write_parquet(
    file: IO[bytes], columns: Sequence[str], rows: Iterable[Sequence[Any]], types: Sequence[Any]
) -> None:
    """Rows wait in a temporary file, since a column's type is known only once its last cell is."""
    seen: list[set[type]] = [{kind} if isinstance(kind, type) else set() for kind in types]
    rows = iter(rows)
    with tempfile.TemporaryFile() as waiting:
        batches = 0
        while batch := list(zip(*islice(rows, _BATCH_ROWS), strict=True)):
            for kinds, cells in zip(seen, batch, strict=True):
                kinds.update(_kind(cell) for cell in cells if cell is not None)
            pickle.dump(batch, waiting)
            batches += 1
        settled = [
            declared if isinstance(declared, pa.DataType) else _ARROW_TYPES.get(frozenset(kinds), pa.string())
            for declared, kinds in zip(types, seen, strict=True)
        ]
        schema = pa.schema(zip(unique_names(columns), settled, strict=True))
        waiting.seek(0)
        with pq.ParquetWriter(file, schema) as writer:
            for _ in range(batches):
                arrays = list(map(_array, pickle.load(waiting), settled))
                writer.write_batch(pa.record_batch(arrays, schema=schema))


def _kind(cell: Any) -> type:
    return str if type(cell) is int and not -(2**63) <= cell < 2**63 else type(cell)


def _array(cells: Sequence[Any], arrow_type: Any) -> Any:
    if arrow_type == pa.string():
        # JSON can hold half of a surrogate pair, and UTF-8 cannot.
        cells = [None if cell is None else as_text(cell).encode(errors="backslashreplace") for cell in cells]
    elif pa.types.is_temporal(arrow_type) and any(isinstance(cell, str) for cell in cells):
        return pa.array([None if cell is None else str(cell) for cell in cells]).cast(arrow_type)
    elif arrow_type == pa.float64():
        cells = [None if cell is None else float(cell) for cell in cells]
    return pa.array(cells, arrow_type)
