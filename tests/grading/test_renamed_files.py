"""A file that the LMS or a browser has renamed is found under which the notebook uses."""

import pytest

from helpers.course.gradebook.status import outcomes
from helpers.course.submissions.notebooks import handed_in_as
from tests.grading.scratch_course import printed
from tests.pages.small_course import NAME, RIGHT, add_manual_code_question, command, filled_in, small_course, write


@pytest.mark.parametrize(
    ("used", "handed_in", "found"),
    [
        ("data.csv", ["data-1.csv", "other.csv"], "data-1.csv"),
        ("data.csv", ["data (2)-1.csv"], "data (2)-1.csv"),
        ("data.csv", ["data-1.csv", "Data.CSV"], "Data.CSV"),
        ("tables/my data.csv", ["my_data.csv"], "my_data.csv"),
        ("b/data.csv", ["a/data.csv", "b/data.csv"], "b/data.csv"),
        ("wave-1.csv", ["wave-1-1.csv", "wave-2-1.csv"], "wave-1-1.csv"),
        ("wave-1.csv", ["wave-2.csv", "wave.csv"], None),
        ("data.csv", ["data-1.csv", "data-2.csv"], None),
        ("data.csv", ["data-2019.csv", "data-1.txt"], None),
    ],
)
def test_a_file_is_found_only_if_there_is_no_doubt(used, handed_in, found):
    assert handed_in_as(used, handed_in) == found


@pytest.mark.slow
def test_a_second_upload_to_canvas_still_reads_its_data_and_imports_its_module(tmp_path):
    course = small_course(tmp_path)
    add_manual_code_question(course, "analysis")
    course.source_notebook(NAME).with_name("given.csv").write_text("ours")
    reading = "print(open('data/frogs.csv').read(), open('given.csv').read(), '../up.csv', '/up.csv')"
    answers = {"mean": "from mine import three\nmean = three", "analysis": reading}
    download = write(filled_in(course, RIGHT | answers), tmp_path / "download" / "leeann_41_901_ps1-1.ipynb").parent
    files = {"frogs-1.csv": "12 frogs", "mine-1.py": "three = 3", "given-1.csv": "theirs", "up-1.csv": ""}
    for number, (name, text) in enumerate(files.items(), start=902):
        (download / f"leeann_41_{number}_{name}").write_text(text)
    command(course, "collect", NAME, str(download))
    command(course, "grade", NAME, "--jobs", "1")
    [outcome] = outcomes(course, NAME)
    assert "12 frogs ours" in printed(outcome) and (outcome.status, outcome.score) == ("graded", 5)
    assert sorted(note for note in outcome.notes if "also given" in note) == [
        "“frogs-1.csv” was also given the name “data/frogs.csv”, which the notebook uses.",
        "“mine-1.py” was also given the name “mine.py”, which the notebook uses.",
    ]
