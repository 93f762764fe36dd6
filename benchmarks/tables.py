"""Print Markdown tables, as the docs show them."""

from collections.abc import Iterable


def print_table(columns: Iterable[str], rows: Iterable[Iterable[object]]) -> None:
    print_header("", columns)
    for row in rows:
        print_row(*row)


def print_header(title: str, columns: Iterable[str]) -> None:
    columns = list(columns)
    print(f"\n{title}\n" if title else "")
    print_row(*columns)
    print("|---" * len(columns) + "|")


def print_row(*cells: object) -> None:
    print("|", " | ".join(f"{cell:.1f}" if isinstance(cell, float) else str(cell) for cell in cells), "|", flush=True)
