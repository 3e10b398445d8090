"""Times the app and the commands, and kills them at random. The classifier and the ranker have their own.

python -m benchmarks [DATA] [--only PART...]
"""

import compileall
import os
import platform
import re
from argparse import ArgumentParser
from pathlib import Path

from benchmarks import app, commands, crashes, history, meaning, peers, refining
from benchmarks.workspaces import made_up, private_folder

PARTS = ("commands", "app", "history", "peers", "refining", "meaning", "crashes")


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument(
        "data", type=Path, nargs="?", help="the folder of public data; without it, all is made up"
    )
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--sizes", nargs="*", type=int, default=[1000, 100_000, 1_000_000])
    parser.add_argument("--versions", type=int, default=1000)
    parser.add_argument("--kills", type=int, default=500)
    options = parser.parse_args()
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}", flush=True)
    compileall.compile_dir(Path(__file__).parents[1], rx=re.compile(r"/\."), quiet=1)  # As an install does.
    with private_folder() as folder:

        def public(name: str, size: int) -> Path:
            return options.data / "taxonomies" / name if options.data else made_up(folder, size)

        large, medium = public("ncbi-chordata.csv", 124_850), public("shopify-2024-10.txt", 10_365)
        files = [*(made_up(folder, size) for size in options.sizes), large]
        if "commands" in options.only:
            commands.report(files, folder)
        if "app" in options.only:
            app.report(files, folder)
        if "history" in options.only:
            history.report(large, folder, options.versions)
        if "peers" in options.only:
            peers.start(folder)
            peers.insertion(large, folder)
            if options.data:
                peers.skos(public("unesco.ttl", 0), folder)
        if "refining" in options.only:
            refining.report(folder)
        if "meaning" in options.only:
            for file in (medium, large):
                meaning.dashboard(file, folder)
            for file in (medium, public("english-wordnet.csv", 85_694)):
                meaning.placing(file, folder)
        if "crashes" in options.only:
            print(
                f"{options.kills} kills lost none of {crashes.survive(folder, options.kills):,} saved things"
            )


if __name__ == "__main__":
    main()
