"""The command line, which the targets `book`, `docs` and `single_files` use."""

import argparse
import sys
from pathlib import Path

from . import BookError, committed, single_files, site
from .lessons import lessons_of, read_chapters


def main() -> int:
    parser = argparse.ArgumentParser(prog="book", description=__doc__)
    parser.add_argument("root", type=Path, help="the project's top folder")
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("update", help="rewrite the committed pages that are made from the source")
    commands.add_parser("check", help="fail if one of those is stale")
    make = commands.add_parser("site", help="make the book")
    make.add_argument("work", type=Path, help="a folder for what Sphinx reads and writes")
    make.add_argument("out", type=Path, help="the folder of the book, which is replaced")
    single = commands.add_parser("single", help="write each lesson as a single file")
    single.add_argument("out", type=Path, help="the folder for them")
    args = parser.parse_args()

    root = args.root.resolve()
    chapters = read_chapters(root)
    if args.command == "single":
        single_files.write(root, lessons_of(chapters), args.out)
        print(f"Each folder in {args.out} has one lesson")
        return 0

    pages = committed.make_pages(root, chapters)
    if args.command == "site":
        site.build(root, chapters, pages, args.work.resolve(), args.out.resolve())
        print(f"Open {(args.out.resolve() / 'index.html').as_uri()}")
        return 0

    stale = committed.stale(root, pages)
    if stale and args.command == "check":
        names = ", ".join(map(str, stale))
        raise BookError(f"stale: {names}. Run: cmake --build build --target docs")
    for path in stale:
        (root / path).write_text(pages[path], encoding="utf-8")
        print(f"Rewrote {path}")
    return 0


try:
    sys.exit(main())
except (BookError, OSError) as error:
    sys.exit(f"book: {error}")
