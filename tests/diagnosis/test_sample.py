"""Replays answers.jsonl: answers that models wrote from release/ alone, without sight of the keys. Model-labelled.

Every message that a wrong answer gets needs a stored verdict, so a new or reworded hint fails here until it is judged.
docs/author/diagnosis.md says how.
"""

import json
from pathlib import Path

import pytest

from benchmarks.diagnosis import Answer, figures, read_answers, replay, shortcomings, take_verdicts, unjudged

SAMPLE = Path(__file__).with_name("answers.jsonl")


@pytest.mark.slow
def test_the_sample_is_marked_fairly_and_told_its_mistakes(tmp_path):
    answers = read_answers(SAMPLE)
    replay(answers, tmp_path / "class")
    assert [(each.answer, each.notebook) for each in answers if each.has_full_points != each.right] == []
    assert [each.answer for each in answers if each.right and each.told_before] == []
    assert [(each["answer"], each["message"]) for each in unjudged(answers)] == []
    assert shortcomings(answers) == []


def wrong(told, **judged):
    return Answer("ps1", "kim", "q", "", False, kind="value", told=told, judged=judged)


def test_a_false_message_outweighs_a_true_one_and_a_plain_one_counts_for_nothing():
    answers = [
        wrong({"A": "a"}, A="own"),
        wrong({"A": "a", "B": "b"}, A="own", B="false"),
        wrong({"C": ""}, C="neither"),
    ]
    assert list(figures(answers).values()) == [(0, 0), (0, 3), (1, 3), (1, 3), (0, 0)]


@pytest.mark.parametrize("mistake", ["named", ""])
def test_one_new_message_among_many_fails_until_it_is_judged(mistake, tmp_path):
    answers = [wrong({"A": "a"}, A="own") for _ in range(200)] + [wrong({"New": mistake}, Old="own")]
    assert figures(answers)["wrong answers told something false or unjudged"] == (1, 201) and shortcomings(answers)
    [line] = unjudged(answers)
    (path := tmp_path / "todo.jsonl").write_text(json.dumps(line | {"verdict": "true"}))
    with pytest.raises(SystemExit, match="line 1"):
        take_verdicts(answers, path)
    path.write_text(json.dumps(line | {"verdict": "neither"}))
    take_verdicts(answers, path)
    assert shortcomings(answers) == []


def test_a_bad_line_is_named(tmp_path):
    (path := tmp_path / "answers.jsonl").write_text('\n{"assignment": "ps1"}')
    with pytest.raises(SystemExit, match="line 2"):
        read_answers(path)
