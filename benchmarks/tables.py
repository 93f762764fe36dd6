"""Print Markdown tables, as the docs show them."""

from collections.abc import Iterable

from benchmarks.workloads import print_header, print_row


def print_table(columns: Iterable[str], rows: Iterable[Iterable[object]]) -> None:
    print_header("", columns)
    for row in rows:
        print_row(*row)
