"""`course new --from` makes an ordinary set from other sets' questions."""

import random
import re
import shlex
import shutil
import zipfile

import nbformat
import pytest

from helpers.course import cli
from helpers.course.assignment.fill import using_key
from helpers.course.assignment.outline import references
from helpers.course.assignment.read import read_problem_set
from helpers.course.assignment.source import points_of
from helpers.course.compose.new_set import compose
from helpers.course.compose.selection import Outline, SourceSet, names_used, variables_of
from helpers.course.errors import CourseError
from helpers.course.folder import Course
from helpers.course.new_class import copy_template
from helpers.course.release.contents import lecture_names
from helpers.course.release.publish import publish
from tests.units.local_run import COURSE

SHIPPED = [name for name in COURSE.assignments() if name.startswith("ps")]
PS2 = "ps2-pca-by-hand"


@pytest.fixture
def course(tmp_path):
    for name in (PS2, "ps5-pcr"):
        shutil.copytree(COURSE.source / name, tmp_path / "source" / name)
    shutil.copy(COURSE.root / "nbgrader_config.py", tmp_path)
    return Course(tmp_path)


def composed(*selection):
    made = compose(COURSE, "hw", selection)
    cells = nbformat.reads(made.files["hw.ipynb"].decode(), 4).cells
    return made, cells, "\n".join(cell.source for cell in cells)


def edit(path, old, new):
    assert old in (text := path.read_text("utf-8"))
    path.write_text(text.replace(old, new, 1), "utf-8")


def test_a_question_brings_what_it_needs_and_its_references_follow():
    made, cells, text = composed("ps3:1b", "PS2:1D")
    assert made.notes == ["ps2:1c comes too, as ps2:1d needs it.", "ps2:1b comes too, as ps2:1c needs it."]
    assert [each.number for each in Outline(cells).questions] == ["1a", "2a", "2b", "2c"]
    assert "with your loading vector from 2b?" in text and "An ecologist records" in text
    assert 'check_notebook("hw")' in text and "measurements =" not in text
    modules = {name for name in made.files if name.startswith("key/ps2/")}
    assert modules == {f"key/ps2/{name}.py" for name in ("__init__", "moss_and_grass", "sections", "shared")}


def test_text_on_a_later_question_that_is_not_taken_is_left_out_and_named():
    made, _, text = composed("ps7:3a")
    assert "Look at the curve with `cvplot` too." in text and "you will need it in 4c" in made.notes[0]
    assert "you will need it in 2a." in composed("ps7:3a,4c")[2]


def test_each_part_keeps_its_own_conventions_and_the_description_of_its_data():
    _, cells, _ = composed("ps7:1a", "ps2:2a", "ps4:3a")
    ridge, by_hand, arrests = (part.cells[0].source for part in Outline(cells).parts)
    assert "divides by $N$," in ridge and "divides by $N - 1$" in by_hand and "divides" not in cells[0].source
    assert "The data frame `arrests` gives" in arrests


@pytest.mark.parametrize("seed", range(8))
def test_a_random_list_gives_a_whole_notebook(seed):
    sources = [SourceSet(COURSE, name) for name in SHIPPED]
    pool = [(source, question) for source in sources for question in source.outline.questions]
    chosen = random.Random(seed).sample(pool, 10)
    made, cells, text = composed(*(f"{source.name}:{question.number}" for source, question in chosen))
    outline, ids = Outline(cells), [cell.id for cell in cells]
    assert len(outline.questions) == 10 + sum("comes too" in note for note in made.notes)
    prose = "\n\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    assert len(set(ids)) == len(ids) and "\0" not in text and all(map(outline.find, references(prose)))
    worth = {(each.title, sum(map(points_of, each.cells))) for each in outline.questions}
    assert worth >= {(question.title, sum(map(points_of, question.cells))) for _, question in chosen}
    for source, question in chosen:
        given = {name for cell in source.outline.opening for name in variables_of(cell.source)}
        assert names_used(question.cells) & given <= variables_of(cells[1].source)


def test_any_shipped_sets_can_be_mixed():
    """Their names do not collide, and no hint has a question's number, which would not follow."""
    values, sources = [], [SourceSet(COURSE, name) for name in SHIPPED]
    for source in sources:
        values += [name for each in source.key.problems for name in (f"{each.name}()", *each.standard.values)]
        for question in source.key.questions.values():
            texts = [*question.working, *(mistake.hint for mistake in question.mistakes)]
            assert not re.search(r"\b(from|in|to|of|question) \d[a-z]\b", " ".join(texts)), question.name
    assert {name for name in values if values.count(name) > 1} == {"faulty_line_code"}
    assert "key.faulty_line_6.check(faulty_line_6)" in composed(*SHIPPED)[2]


def test_a_secret_file_comes_only_with_the_test_that_keeps_it_secret(course):
    (course.source / PS2 / "answers.csv").write_text("7")
    edit(course.source_notebook(PS2), "key.kept_b.check(", "open('answers.csv'); key.kept_b.check(")
    assert cli.run(["new", "with", "--from", "ps2:2c"], course.root) == 0
    assert cli.run(["new", "without", "--from", "ps2:2a"], course.root) == 0
    assert not (course.source / "without/answers.csv").exists()
    assert "answers.csv" in read_problem_set(course, "with").private_files


def test_a_question_from_an_exam_makes_an_exam(course, capsys):
    notebook = nbformat.read(course.source_notebook(PS2), 4)
    notebook.cells[0].metadata.tags = ["exam"]
    nbformat.write(notebook, course.source_notebook(PS2))
    assert cli.run(["new", "hw", "--from", "ps5:1a", "ps2:1a"], course.root) == 0
    assert "so hw is one too" in capsys.readouterr().out and course.assignments() == ["ps5-pcr"]
    for attempt in (lambda: cli.run(["release", "hw"], course.root), lambda: publish(course, ["hw"])):
        with pytest.raises(CourseError, match="paper exam"):
            attempt()
    assert cli.run(["new", "again", "--from", "hw:2a"], course.root) == 0 and course.is_exam("again")


def test_a_set_that_is_called_an_exam_is_one_from_the_start(course, capsys):
    for arguments in (["exam1", "--from", "ps2:1a"], ["Final-Exam"], ["example", "--from", "ps2:1a"]):
        assert cli.run(["new", *arguments], course.root) == 0
        is_exam = arguments[0] != "example"
        assert ("never released" if is_exam else "only if you then run") in capsys.readouterr().out
        assert (arguments[0] in course.assignments()) != is_exam


def test_a_set_can_be_made_from_such_a_set_and_from_one_with_a_key_file(course):
    for arguments in (["mine"], ["hw1", "--from", "ps2:4a"], ["hw2", "--from", "hw1", "mine:1", "ps2:4c"]):
        assert cli.run(["new", *arguments], course.root) == 0
    assert set(read_problem_set(course, "hw2").check_data.questions) == {"faulty_line", "share", "gene_components"}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("hw --from ps2:9z", "no part or question '9z'. It has 1a, 1b"),
        ("hw --from ps2:", "no part or question ''"),
        ("hw --from ps12:1", "no assignment called 'ps12'"),
        ("hw --from ps2:1a 1b", "no assignment called '1b'"),
        ("--from ps2:1", "Name the new set"),
        ("../hw --from ps2:1", "will not do"),
        ("ps5-pcr --from ps2:1", "is taken"),
        ("hw --from ps2:1a copy:1b", "two problems called moss_and_grass"),
    ],
)
def test_a_list_that_cannot_be_followed_is_refused_and_leaves_nothing(course, arguments, cause):
    shutil.copytree(course.source / PS2, course.source / "copy")
    before = sorted(course.source.rglob("*"))
    with pytest.raises(CourseError, match=cause):
        cli.run(["new", *arguments.split()], course.root)
    assert sorted(course.source.rglob("*")) == before


def test_with_no_name_the_questions_are_listed(course, capsys):
    assert cli.run(["new"], course.root) == 0
    lines = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    assert "ps2:1d One plot's score numbers 1 point needs 1c" in lines
    assert "ps2:4f Two labs disagree written 2 points" in lines


@pytest.mark.slow
def test_a_question_that_is_dropped_from_the_notebook_may_stay_in_the_key(course):
    assert cli.run(["new", "hw", "--from", "ps2:1b", "ps5:1a"], course.root) == 0
    with using_key(course.source / "hw") as key:
        assert {"score_a", "timber_shares"} < key.questions.keys()
    assert cli.run(["check", "hw", "--seeds", "1"], course.root) == 0


@pytest.mark.slow
def test_the_plan_for_three_weeks_can_be_followed(tmp_path):
    course = copy_template(tmp_path / "class")
    page = (COURSE.root / "docs/instructor/three-weeks.md").read_text("utf-8")
    for line in re.findall(r"(?m)^course (.*)", page):
        assert cli.run([*shlex.split(line), *["--seeds", "0"] * line.startswith("check")], course.root) == 0
    assert cli.run(["check", "hw2", "hw3", "--seeds", "0"], course.root) == 0
    inside = zipfile.ZipFile(course.root / "dist/pca-course-hw1.zip").namelist()
    assert set(re.findall(r"lectures/(\d+)", " ".join(inside))) == {"00", "01", "02"}
    for name in ("hw2", "hw3"):
        with using_key(course.source / name) as key:
            asked = [key.questions[each] for each in read_problem_set(course, name).check_data.questions]
        cited = {each.see[0] for question in asked for each in (question, *question.mistakes)}
        held = {int(lecture[:2]) for lecture in lecture_names(course, [name]) if lecture[:2].isdigit()}
        assert cited <= held and 7 not in held
