"""Every unit's practice notebook, as released, run as a student would run it."""

import io
import json
import re
import shutil
from contextlib import redirect_stdout
from functools import cache
from pathlib import Path

import nbformat
import numpy as np
import pytest

from helpers.checks import CheckFailed, kernel, practice
from helpers.checks import check_data as loading
from helpers.checks.check_data import check_data
from helpers.checks.prompt_figures import FIGURE
from helpers.course.assignment.simulate import key_of, model_code
from helpers.course.assignment.source import practice_name
from helpers.course.folder import Course
from helpers.course.release.practice import PRINTOUT, REVIEW, _recorded
from helpers.course.shipped import template
from helpers.questions.typeset import tex
from helpers.questions.variants import VariantAssignment
from tests.units.local_run import ASSIGNMENTS

COURSE = Course(template())
each_unit = pytest.mark.parametrize("assignment", ASSIGNMENTS)
PS2, PS8 = "ps2-pca-by-hand", "ps8-spectra"
CONCEPT = "concept_counting_loadings"


@cache
def cells(assignment):
    notebook = nbformat.read(COURSE.release / practice_name(assignment), 4)
    return {cell.id: cell.source for cell in notebook.cells if cell.cell_type == "code"}


def restart():
    """Forget all that a kernel holds."""
    for state in (practice._drawn, practice._unseen, practice._told_unchanged, practice._unsaved):
        state.clear()
    loading._packed = ""


@pytest.fixture
def shown(monkeypatch, tmp_path):
    """What is displayed, in a student's folder with two units."""
    texts = []
    monkeypatch.setattr(practice, "_show", texts.append)
    practice._random.seed(0)
    for module in (kernel, practice):
        monkeypatch.setattr(module, "notebook_folder", lambda: tmp_path)
    for path in (practice_name(PS2), practice_name(PS8), REVIEW):
        shutil.copy(COURSE.release / path, tmp_path)
    restart()
    yield texts
    restart()


def opened(assignment):
    notebook = {"mark": practice.mark, "new_question": practice.new_question}
    for name in ("setup", "setup-checks"):
        exec(cells(assignment)[name], notebook)
    return notebook


def answer(name, value):
    exec(f"mark({name!r})", {"mark": practice.mark, name: value})


def right_answer(question):
    if question["kind"] == "choice":
        return ({*question["options"]} - {mistake["answer"] for mistake in question["mistakes"]}).pop()
    return question["accepted"][0]


def asked(kind, name=None):
    drawn, part = practice._drawn[kind]
    return drawn.variant["questions"][name or part or kind]


def missed():
    return {name.rpartition("/")[2] for name, value in practice.progress().items() if "missed/" in name and value}


@each_unit
def test_it_runs_from_the_top_with_nothing_answered(assignment, shown):
    notebook = {}
    with redirect_stdout(io.StringIO()):
        for code in cells(assignment).values():
            exec(code, notebook)
    verdicts = [text for text in shown if "<details>" in text]
    assert verdicts and all("not answered yet" in text for text in verdicts)
    assert not any("{{" in text for text in shown) and not missed()
    assert cells(assignment)["setup-checks"].startswith("# @title ")


@each_unit
def test_each_cell_runs_on_its_own_after_a_restart(assignment, shown, tmp_path):
    shutil.copy(COURSE.release / practice_name(assignment), tmp_path / "renamed.ipynb")
    for name, code in cells(assignment).items():
        restart()
        with redirect_stdout(io.StringIO()):
            exec(code, {})
        assert not name.startswith("answer-") or "not answered yet" in shown[-1]


@each_unit
def test_a_unit_has_every_sort_of_question(assignment, shown):
    opened(assignment)
    firsts = [variants[0] for variants in check_data().practice.values()]
    kinds = [{question["kind"] for question in variant["questions"].values()} for variant in firsts]
    assert sum(name.startswith("concept_") for name in check_data().practice) >= 6
    assert kinds.count({"numbers"}) >= 3 and kinds.count({"function"}) in (1, 2)
    assert all(any(pattern.search(variant["prompt"]) for variant in firsts) for pattern in (FIGURE, PRINTOUT))


@each_unit
def test_each_kind_has_thirty_questions_whose_mistakes_are_named(assignment, shown):
    opened(assignment)
    for kind, variants in check_data().practice.items():
        if (first := next(iter(variants[0]["questions"].values())))["kind"] == "function":
            notebook = {"np": np}
            exec(first["steps"][-1].strip("`").removeprefix("python"), notebook)
            practice.check_practice(kind, first, notebook[kind])
            continue
        assert len({repr(variant) for variant in variants}) >= (4 if kind.startswith("concept_") else 30)
        for name, question in (item for variant in variants[::5] for item in variant["questions"].items()):
            for mistake in question["mistakes"]:
                with pytest.raises(CheckFailed) as failure:
                    practice.check_practice(name, question, mistake["answer"])
                assert failure.value.mistake == mistake["name"]
            practice.check_practice(name, question, right_answer(question))


@each_unit
def test_the_model_code_is_right_on_what_the_notebook_gives(assignment, shown):
    notebook, solutions = opened(assignment), model_code(COURSE, assignment, key_of(COURSE, assignment))
    for kind in (kind for kind in check_data().practice if "given(" in cells(assignment)[f"draw-{kind}"]):
        with redirect_stdout(io.StringIO()):
            exec(cells(assignment)[f"draw-{kind}"], notebook)
            for name in check_data().practice[kind][0]["questions"]:
                if "key.answer(" not in source_of(assignment, name):
                    exec(solutions[name], notebook)
                    practice.check_practice(name, asked(kind, name), notebook[name])


def source_of(assignment, name):
    source = nbformat.read(COURSE.source_notebook(assignment), 4)
    return next(cell.source for cell in source.cells if cell.metadata.get("nbgrader", {}).get("grade_id") == name)


@each_unit
def test_practice_and_graded_work_never_share_their_numbers(assignment):
    for problem in key_of(COURSE, assignment).problems:
        if problem.practised:
            graded = ["standard", *VariantAssignment("student", "any class", 12).seeds]
            subjects = [{tex(problem.variant(seed).subject) for seed in seeds} for seeds in (graded, PRACTISED)]
            assert not subjects[0] & subjects[1]


PRACTISED = [f"practice/{number}" for number in range(12)]


def test_no_question_comes_again_until_all_have_been_seen(shown):
    opened(PS2)
    count = len(check_data().practice["moss_and_grass"])
    for _ in range(count + 1):
        practice.new_question("moss_and_grass")
    assert len(set(shown[:count])) == count and shown[-1] in shown[: count - 1]


def test_marking_before_a_draw_says_what_to_do_and_typed_text_stays_text(shown):
    notebook = opened(PS2)
    for name in ("score_a", "answer"):
        with pytest.raises(CheckFailed, match="draws it"):
            practice.mark(name)
    for kind, name in [("moss_and_grass", "score_a"), (CONCEPT, CONCEPT)]:
        exec(f"new_question({kind!r}); {name} = '<b>x'; mark({name!r})", notebook)
        assert "✗" in shown[-1] and "<b>" not in shown[-1]
    assert CONCEPT not in missed()


def test_the_mark_and_the_solution_follow_the_sign_of_the_students_loading(shown):
    opened(PS2)
    practice.new_question("moss_and_grass", 1)
    question = key_of(COURSE, PS2).questions
    variant = {"questions": {name: _recorded(question[name], "1d") for name in ("loading_a", "score_a")}}
    bank = loading.CheckData(practice={"moss_and_grass": [variant]})
    practice._drawn["moss_and_grass"] = practice.Drawn(bank, "moss_and_grass", 1), ""
    for sign in (1, -1):
        for score, verdict in [(9, "✓"), (-9, "✗")]:
            notebook = {"mark": practice.mark, "loading_a": [0.6 * sign, -0.8 * sign], "score_a": score * sign}
            exec("mark('score_a')", notebook)
            assert verdict in shown[-1] and rf"\approx {9 * sign}.00$" in shown[-1]


def test_a_question_in_progress_survives_a_restart(shown):
    practice.new_question("moss_and_grass")
    prompt, right = shown[-1], right_answer(asked("moss_and_grass", "variances_a"))
    restart()
    answer("variances_a", right)
    assert "✓" in shown[-1] and "restarted" in shown[-1]
    restart()
    practice.new_question("moss_and_grass")
    practice.new_question("moss_and_grass")
    assert shown[-2] == prompt != shown[-1]


def test_a_kind_is_missed_until_a_fresh_question_is_right_at_the_first_try(shown):
    practice.new_question("moss_and_grass", 1)
    answer("variances_a", [1000, 1])
    answer("variances_a", right_answer(asked("moss_and_grass", "variances_a")))
    assert "✓" in shown[-1] and missed() == {"variances_a"}
    practice.new_question("moss_and_grass", 2)
    answer("variances_a", right_answer(asked("moss_and_grass", "variances_a")))
    assert not missed()


def test_run_all_does_not_mark_an_old_answer_against_a_new_question(shown):
    practice.new_question(CONCEPT)
    answer(CONCEPT, letter := right_answer(asked(CONCEPT)))
    for _ in range(3):
        practice.new_question(CONCEPT)
        answer(CONCEPT, letter)
        assert shown[-1] == practice.UNCHANGED and not missed()
    answer(CONCEPT, letter)
    assert "✗" in shown[-1] and missed() == {CONCEPT}


def test_a_wrong_function_is_told_its_mistake_or_shown_an_example(shown):
    answer("projection", lambda x, direction: (direction @ x) * direction)
    assert "needs a unit vector" in shown[-1] and missed() == {"projection"}
    answer("projection", lambda x, direction: x**3 + 1)
    assert "Example:" in shown[-1]
    answer("projection", lambda x, direction: direction * (direction @ x) / (direction @ direction))
    assert "✓" in shown[-1] and not missed()


def reviewed(*units):
    exec("review(*units)", {"review": practice.review, "units": units})
    drawn, name = practice._drawn["answer"]
    return drawn.bank.assignment, name


@pytest.mark.parametrize("units", [(8,), ([8],), ("8",), ("ps8",), (PS8,), (range(8, 9),), ("08",)])
def test_the_review_keeps_to_the_units_named(shown, units):
    assert {reviewed(*units)[0] for _ in range(4)} == {PS8}


def test_the_review_says_which_units_there_are(shown, tmp_path):
    with pytest.raises(CheckFailed, match="no practice for unit 3. It has 2, 8"):
        reviewed(2, 3)
    for path in tmp_path.glob("0*"):
        path.write_text("{")
    with pytest.raises(CheckFailed, match="no practice notebook"):
        reviewed()


def test_the_review_alternates_units_and_asks_everything_before_it_repeats(shown):
    turns = [reviewed() for _ in range(20)]
    assert len(set(turns)) == 20 and all(one[0] != other[0] for one, other in zip(turns, turns[1:], strict=False))
    assert not {name for _, name in turns} & {"projection", "baseline_rmsep"}


def test_the_review_returns_to_what_went_wrong_also_after_a_restart(shown):
    practice.new_question(CONCEPT)
    answer(CONCEPT, asked(CONCEPT)["mistakes"][0]["answer"])
    restart()
    names = [reviewed()[1] for _ in range(7)]
    assert names[::2] == [CONCEPT] * 4 and CONCEPT not in names[1::2] and "wrong last time" in shown[-1]
    prompt, letter = shown[-1], right_answer(asked("answer"))
    restart()
    answer("answer", letter)
    assert "✓" in shown[-1] and not missed()
    reviewed()
    assert re.search(r"- \*\*a.*", prompt)[0] in shown[-1]
    assert CONCEPT not in [reviewed()[1] for _ in range(6)]


def test_the_review_defines_the_data_that_a_question_names(shown):
    practice.remember({f"missed/{PS2}/equal_weights": 1})
    exec("review(2)", notebook := {"review": practice.review})
    assert "`measurements`" in shown[-1] and notebook["measurements"].shape == (20, 3)


def test_a_question_is_found_after_the_review_has_loaded_another_unit(shown):
    opened(PS8)
    practice.new_question(CONCEPT)
    answer(CONCEPT, right_answer(asked(CONCEPT)))
    assert "✓" in shown[-1]


WILD = {"review turn": -1, "review number": 10**30, f"drawn/{PS2}/{CONCEPT}": 99, "missed/x": 1, "a": None}


@pytest.mark.parametrize(
    "content", [b"", b'{"a": 1', b"\xff\x00", b"[1]", b"[" * 10**5, json.dumps(WILD).encode()], ids=len
)
def test_a_damaged_progress_file_does_no_harm(shown, tmp_path, content):
    (tmp_path / practice.PROGRESS_FILE).write_bytes(content)
    reviewed()
    practice.new_question(CONCEPT)
    answer(CONCEPT, asked(CONCEPT)["mistakes"][0]["answer"])
    restart()
    assert CONCEPT in missed()


def test_practice_goes_on_where_nothing_can_be_saved(shown, tmp_path, monkeypatch, capsys):
    def refuse(*args):
        raise PermissionError

    monkeypatch.setattr(Path, "replace", refuse)
    practice.new_question(CONCEPT)
    answer(CONCEPT, asked(CONCEPT)["mistakes"][0]["answer"])
    assert reviewed()[1] == CONCEPT
    assert capsys.readouterr().out.count(practice.NOT_SAVED) == 1 and not list(tmp_path.glob(".*"))


def test_a_newer_zip_keeps_the_progress_and_its_corrected_copy_is_reviewed(shown, tmp_path):
    from helpers.course.release.handout.start import deliver

    name, originals = practice_name(PS2).name, tmp_path / ".zip" / "originals"
    originals.mkdir(parents=True)
    shutil.copy(tmp_path / name, originals / f"{name}.original")
    old = loading.CheckData(PS2, practice={"moss_and_grass": opened(PS2) and check_data().practice["moss_and_grass"]})
    (tmp_path / name).write_text(json.dumps({"cells": [{"source": f'load_worksheet("{old.pack()}")'}]}))
    practice.remember({f"missed/{PS2}/{CONCEPT}": 1})
    assert "corrected copy" in deliver(originals, tmp_path)[0]
    restart()
    assert reviewed(2)[1] == CONCEPT
