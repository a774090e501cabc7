"""Build the lectures' site."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from helpers.course.folder import Course
from helpers.course.site.publish import write_site


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("units", nargs="*", metavar="UNIT", help="such as 2, ps2 or 02-pca-by-hand; default: all")
    parser.add_argument("-o", "--output", type=Path, metavar="DIR", help="default: dist/site")
    parser.add_argument("--still", action="store_true", help="run nothing: quick, but sliders do not move")


def run(course: Course, args: Namespace) -> int:
    folder = args.output or course.root / "dist" / "site"
    count, remarks = write_site(course, args.units, folder, args.still)
    print(*remarks, f"Lectures on the site: {count}. Open {folder / 'index.html'}", sep="\n")
    return 0
