"""Time and memory of each command, as a whole process."""

import csv
from itertools import islice
from pathlib import Path

from benchmarks.terminal import TAXOTUI
from benchmarks.workspaces import Cost, cost, imported


def costs(file: Path, folder: Path) -> dict[str, Cost]:
    with file.open(encoding="utf-8") as rows:
        row = next(islice(csv.DictReader(rows), 100, None))
    database, first = imported(file, folder)
    steps = {
        "log": ["log"],
        "status": ["status"],
        "search": ["search", row["label"][:8]],
        "show": ["show", f"key:{row['id']}"],
        "edit rename": ["edit", "rename", f"key:{row['id']}", "Renamed"],
        "commit": ["commit", "-m", "One rename"],
        "diff": ["diff", "v1", "v2"],
        "rollback": ["rollback", "v1"],
        "sql": ["sql", "SELECT max(depth) FROM concepts_at('bench', 2)"],
        "check": ["check"],
        "export csv": ["export", "-o", folder / "out.csv"],
        "crosswalk": ["crosswalk", "v1", "v2", "-o", folder / "out.csv"],
        "import, unchanged": ["import", file, "--name", "bench"],
        "backup": ["backup", database.with_name("copy.duckdb")],
    }
    return {"import": first} | {name: cost(*TAXOTUI, "--db", database, *step) for name, step in steps.items()}


def report(files: list[Path], folder: Path) -> None:
    print(f"--help {cost(*TAXOTUI, '--help', rounds=5)}")
    columns = [costs(file, folder) for file in files]
    print(f"{'':20}", *(f"{file.stem:>19}" for file in files))
    for name in columns[0]:
        print(f"{name:20}", *(f"{column[name]!s:>19}" for column in columns), flush=True)
