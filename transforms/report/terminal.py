"""The report as lines of plain text, which stay whole in a pipe and in any width."""

from collections.abc import Iterator

from rich.cells import cell_len

from transforms.report.sections import Entries, Plot, Table, figure, location, sections
from transforms.report.statistics import Json

_LONGEST_BAR = 30


def _table(table: Table) -> Iterator[str]:
    rows = [[table.title, *table.header[1:]], *table.rows]
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    for name, *cells in rows:
        figures = (cell.rjust(width) for cell, width in zip(cells, widths[1:], strict=True))
        yield "  ".join([name + " " * (widths[0] - cell_len(name)), *figures])


def _plot(plot: Plot) -> Iterator[str]:
    columns = list(zip(*plot.series.values(), strict=True))
    rows = [[name, *map(figure, n)] for name, n in zip(plot.labels, columns, strict=True)]
    header, *lines = _table(Table(plot.title, ["", *plot.series], rows))
    yield header
    tallest = max(*map(sum, columns), 1)
    for line, counts in zip(lines, columns, strict=True):
        yield f"{line}  {'█' * round(_LONGEST_BAR * sum(counts) / tallest)}".rstrip()


def _entries(listed: Entries, limit: int) -> Iterator[str]:
    yield f"{listed.title} ({listed.total:,})"
    for entry in listed.entries[:limit]:
        yield f"{location(entry)}: “{entry['text']}”: {entry['message']}"
    if (more := listed.total - len(listed.entries[:limit])) > 0:
        yield f"… and {more:,} more; see --limit and --output"


def report_lines(report: Json, limit: int) -> Iterator[str]:
    """Yields the report, with at most `limit` entries of each list."""
    for index, section in enumerate(sections(report, limit)):
        yield from ["", ""] if index else []
        yield from (section.title, "=" * len(section.title), *section.notes)
        tables = [each for each in section.tables if not each.folded]
        # The other plots only draw what a table says.
        plots = section.plots if section.id in ("chains", "distances") else []
        lists = (_entries(each, limit) for each in section.lists)
        for number, block in enumerate((*map(_table, tables), *map(_plot, plots), *lists)):
            yield from [""] if number or section.notes else []
            yield from block
