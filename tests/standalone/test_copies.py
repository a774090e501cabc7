"""What a standalone notebook holds, and how it is graded."""

import base64
import io
import re
import zipfile

import nbformat
import pytest

from helpers.checks.notebook.cells import PACKAGE_GUARD
from helpers.course.errors import CourseError
from helpers.course.gradebook.status import outcomes
from helpers.course.release import standalone
from tests.pages.small_course import command
from tests.standalone.hosted import STUDENT, answered, class_with_own_numbers, standalone_copies, stripped
from tests.student.unit_two import LECTURE, NOTEBOOK, PS2


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    return class_with_own_numbers(tmp_path_factory.mktemp("class"))


def packed_in(notebook):
    cell = next(cell for cell in notebook.cells if cell.cell_type == "code")
    assert cell.metadata.jupyter.source_hidden and cell.metadata.cellView == "form"
    with zipfile.ZipFile(io.BytesIO(base64.b64decode(re.search(r'_unpack\("(.+)"\)', cell.source)[1]))) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_a_copy_is_the_released_notebook_with_the_student_package_and_its_files_and_nothing_secret(course):
    notebook = standalone_copies(course, [PS2])[f"{PS2}.ipynb"]
    nbformat.validate(notebook)
    released = nbformat.read(course.release / NOTEBOOK, as_version=4)
    released.cells[-1].source = PACKAGE_GUARD + released.cells[-1].source
    assert [cell for cell in notebook.cells if cell.id != "standalone-kit"] == released.cells
    packed = packed_in(notebook)
    assert {name: packed[name] for name in packed if name.startswith("beside/")} == {"beside/own.csv": b"a,b\n1,2\n"}
    student_package = {name.split("/")[1] for name in packed if name.startswith("helpers/")}
    assert student_package == {"__init__.py", "checks", "datasets", "plots", "stats"}
    assert b"the secret of this class" not in b"".join(packed.values())


def test_a_lecture_needs_no_file_for_its_links_and_pictures(course):
    lecture = nbformat.read(course.release / LECTURE, as_version=4)
    text = f"![a dot](dot.png), [the set](../{NOTEBOOK}), [later](08-spectra.ipynb), [R](https://example.org/r)"
    lecture.cells.append(nbformat.v4.new_markdown_cell(text))
    nbformat.write(lecture, course.release / LECTURE)
    for step in (course.source, course.release):
        (step / "lectures" / "dot.png").write_bytes(b"dot")
    assert standalone_copies(course, [PS2])["02-pca-by-hand.ipynb"].cells[-1].source == (
        f"![a dot](data:image/png;base64,ZG90), the set (`{PS2}.ipynb`), later, [R](https://example.org/r)"
    )


def test_too_much_data_is_refused(course, monkeypatch):
    monkeypatch.setattr(standalone, "MOST_BESIDE", 5)
    with pytest.raises(CourseError, match="the limit for a standalone copy"):
        standalone.write_standalone(course, [PS2])


@pytest.mark.slow
def test_a_download_without_metadata_is_graded_like_any_other(course):
    notebook = answered(course, PS2, standalone_copies(course, [PS2])[f"{PS2}.ipynb"])
    (course.submitted / STUDENT / PS2).mkdir(parents=True)
    nbformat.write(stripped(notebook), course.submitted / STUDENT / NOTEBOOK)
    command(course, "grade", PS2, "--jobs", "1")
    [outcome] = outcomes(course, PS2)
    assert (outcome.status, outcome.score) == ("graded", 25), outcome.notes
    assert "_unpack" not in (course.autograded / STUDENT / NOTEBOOK).read_text(encoding="utf-8")
