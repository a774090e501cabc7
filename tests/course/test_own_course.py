"""An instructor changes the course in the class folder alone, and the real grader follows."""

import re
import shutil

import nbformat
import pytest
from nbgrader.apps import NbGraderAPI
from nbgrader.coursedir import CourseDirectory

from helpers.course import cli
from helpers.course.assignment.read import read_problem_set
from helpers.course.assignment.simulate import answered, key_of
from helpers.course.folder import Course
from helpers.course.gradebook.status import outcomes
from helpers.course.shipped import template
from tests.course.test_release import NOTEBOOK, PS2, add_seed, contents, edit

pytestmark = pytest.mark.slow


@pytest.fixture
def root(tmp_path, monkeypatch):
    shutil.copytree(template() / "source" / PS2, tmp_path / "source" / PS2)
    shutil.copy(template() / "nbgrader_config.py", tmp_path)
    add_seed(tmp_path)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def graded(root, **notebooks):
    for student, notebook in notebooks.items():
        (root / "submitted" / student / PS2).mkdir(parents=True)
        nbformat.write(notebook, root / "submitted" / student / NOTEBOOK)
    assert cli.main(["grade", "--jobs", "1"]) == 0
    return {outcome.student: outcome for outcome in outcomes(Course(root), PS2)}


def cell(notebook, grade_id):
    return next(cell for cell in notebook.cells if cell.id == grade_id)


def test_one_change_moves_the_prompt_the_solution_and_the_marking_and_own_files_work(root):
    before = answered(Course(root), PS2)
    edit(root / "source" / PS2 / "key/moss_and_grass.py", "[[13, -12], [-12, 20]]", "[[9, 2], [2, 6]]")
    (root / "source" / PS2 / "own.csv").write_text("a\n7\n")
    (root / "source" / PS2 / "answers.py").write_text("OWN = 7")
    edit(root / "source" / NOTEBOOK, "measurements = load", "own = pd.read_csv('own.csv')\\nmeasurements = load")
    edit(
        root / "source" / NOTEBOOK,
        "key.kept_b.check(",
        "import answers; assert own.a[0] == answers.OWN; key.kept_b.check(",
    )
    assert cli.main(["release"]) == 0
    after = answered(Course(root), PS2)
    assert r"9 & 2 \\ 2 & 6" in cell(after, "part-1").source and "[10, 5]" in cell(after, "variances_a").source
    results = graded(root, new=after, old=before)
    assert results["new"].score == 25 and results["old"].score < 22


def test_a_set_whose_model_answer_fails_is_not_released(root, capsys):
    edit(root / "source" / NOTEBOOK, 'key.answer(\\"gene_components\\")', "19")
    assert cli.main(["release"]) == 1
    assert "gene_components-test" in capsys.readouterr().err and not (root / "release").exists()


def test_check_names_a_mistake_that_lies_too_close_to_the_answer(root, capsys):
    edit(
        root / "source" / PS2 / "key/three_variables.py",
        '"first_only", lambda own: own[0] / own.sum()',
        '"first_only", kept_b.right + 0.001',
    )
    assert cli.main(["check", "--seeds", "0"]) == 1
    assert re.search("kept_b: .*first_only lies too close", capsys.readouterr().err)


def test_each_student_is_marked_on_the_numbers_of_their_id(root, capsys):
    edit(root / "nbgrader_config.py", 'numbers = "standard"', 'numbers = {"ps2": "student"}')
    assert cli.main(["release"]) == 0
    course = Course(root)
    ada, shouting, borrowed, nameless = (answered(course, PS2, student_id="ada 1") for _ in range(4))
    cell(shouting, "student-id").source = 'student_id = " ADA1 "'
    cell(borrowed, "student-id").source = 'student_id = "bob"'
    cell(nameless, "student-id").source = 'student_id = ""'
    results = graded(root, ada=ada, shouting=shouting, borrowed=borrowed, nameless=nameless)
    assert results["ada"].score == results["shouting"].score == 25 and results["borrowed"].score < 20
    assert results["nameless"].status == "needs-review" and "No id" in " ".join(results["nameless"].notes)

    matrix = next(each for each in key_of(course, PS2, "ada1").problems if each.name == "moss_and_grass").variant(
        read_problem_set(course, PS2).variant_assignment.seed("moss_and_grass", "ada1")
    )
    shown = read_problem_set(course, PS2).exercises_for("Ada 1")[0].text
    assert "{} & {} ".format(*matrix.values["S_a"][0]) in shown
    assert course.config.Course.seed not in repr(read_problem_set(course, PS2).check_data)

    settings = (root / "nbgrader_config.py").read_text()
    for change in ('c.Course.seed = "another"', 'c.Course.numbers = "class"'):
        (root / "nbgrader_config.py").write_text(f"{settings}\n{change}")
        capsys.readouterr()
        assert cli.main(["release"]) == cli.main(["grade"]) == 1 and "cannot change" in capsys.readouterr().err


def test_generate_releases_as_the_command_does_on_a_graded_set_and_never_the_key(root):
    assert cli.main(["release"]) == 0
    graded(root, ada=answered(Course(root), PS2))
    config = Course(root).config
    config.CourseDirectory.ignore = []  # As in the settings of release 1.0.
    formgrader = NbGraderAPI(CourseDirectory(config=config), config=config)
    source = nbformat.read(root / "source" / NOTEBOOK, as_version=4)
    source.cells.append(nbformat.from_dict(cell(source, "kept_b-test") | {"id": "extra"}))
    source.cells[-1].metadata.nbgrader.grade_id = "extra"
    nbformat.write(source, root / "source" / NOTEBOOK)
    assert formgrader.generate_assignment(PS2)["success"]
    assert cli.main(["release", "--check"]) == 0 and [p.name for p in (root / "release" / PS2).iterdir()] == [
        f"{PS2}.ipynb"
    ]
    before = contents(root / "release")
    edit(root / "source" / NOTEBOOK, "### END SOLUTION", "")
    assert not formgrader.generate_assignment(PS2)["success"] and contents(root / "release") == before
