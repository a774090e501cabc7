"""Replays answers.jsonl: answers that models wrote from release/ alone, without sight of the keys. Model-labelled.

Its verdicts list messages that would be false of an answer.
"""

from pathlib import Path

import pytest

from benchmarks.diagnosis import Answer, figures, read_answers, replay

SAMPLE = Path(__file__).with_name("answers.jsonl")


@pytest.mark.slow
def test_the_sample_is_marked_fairly_and_told_its_mistakes(tmp_path):
    answers = read_answers(SAMPLE)
    replay(answers, tmp_path / "class")
    assert [(each.answer, each.notebook) for each in answers if each.has_full_points != each.right] == []
    assert [each.answer for each in answers if each.right and each.told_before] == []
    *_, named, false, named_before = (count / out_of for count, out_of in figures(answers).values())
    assert named >= 0.85 and false == 0 and named_before >= 0.65


def test_a_false_message_outweighs_a_true_one_and_a_plain_one_counts_for_nothing():
    def wrong(told, **judged):
        return Answer("ps1", "kim", "q", "", False, kind="value", told=told, judged=judged)

    answers = [wrong({"A": "a"}, A="own"), wrong({"A": "a", "B": "b"}, A="own", B="false"), wrong({"C": ""})]
    assert list(figures(answers).values()) == [(0, 0), (0, 3), (1, 3), (1, 3), (0, 0)]


def test_a_bad_line_is_named(tmp_path):
    (path := tmp_path / "answers.jsonl").write_text('\n{"assignment": "ps1"}')
    with pytest.raises(SystemExit, match="line 2"):
        read_answers(path)
