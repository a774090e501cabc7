"""A finished mark reaches the gradebook, whoever sends it, in whatever order and by whatever clock."""

import json
import random
import time
from collections import defaultdict

import pytest

from helpers.course.marking.answer_queue import AnswerQueue
from helpers.course.marking.merge import merge
from helpers.course.marking.share import share
from tests.marking.marked_class import QUESTION, shared_data
from tests.pages.small_course import NAME

YEAR_MS = 365 * 24 * 3600 * 1000
ASSISTANTS = ["ann", "bob", "cat"]


class Assistant:
    """Marks as the page does, but on a computer whose clock may be wrong."""

    def __init__(self, course, name, chance):
        self.course, self.name, self.chance = course, name, chance
        self.marks, self.files = {}, []  # by key, for the browser in use
        self.made = defaultdict(list)

    def work(self):
        [question] = shared_data(self.course, self.name)["questions"]
        chance = self.chance
        if chance.random() < 0.2:  # Another browser, with none of their marks.
            self.marks = {}
        for answer in (each for each in question["answers"] if chance.random() < 0.7):
            key = answer["key"]
            earlier = [each for each in (answer["sent"], self.marks.get(key)) if each]
            items = chance.choice([None, *([item["id"]] for item in question["rubric"] * 2)])
            self.marks[key] = {
                "key": key,
                "fingerprint": answer["fingerprint"],
                "version": question["version"],
                "marking": {"items": items, "adjustment": 0, "comment": chance.choice(["", "Look again."])},
                "isSetAside": chance.random() < 0.1,
                "why": "",
                "time": round(time.time() * 1000) + chance.randint(-1, 1) * YEAR_MS - chance.randrange(10**9),
                "replaces": [each for mark in earlier for each in (mark["time"], *mark["replaces"])],
            }
            self.made[key].append(self.marks[key])
        self.files.append(path := self.course.root / f"{self.name}-{len(self.files)}.json")
        marks = list(self.marks.values())
        path.write_text(json.dumps({"format": 1, "assignment": NAME, "marker": self.name, "marks": marks}))

    def last_words(self, key):
        """The items of each mark that they have not replaced."""
        replaced = {each for mark in self.made[key] for each in mark["replaces"]}
        return [mark["marking"]["items"] for mark in self.made[key] if mark["time"] not in replaced]


def play(course, seed):
    chance, queue = random.Random(seed), AnswerQueue(course, NAME, "prof")
    team = {name: Assistant(course, name, chance) for name in ASSISTANTS}
    for _ in range(3):
        names = chance.sample(ASSISTANTS, chance.randint(1, 3))
        list(share(queue, names, chance.choice([0, 40, 100]) * (len(names) > 1), redeal=chance.random() < 0.6))
        for name in chance.choices(ASSISTANTS, k=4):  # Some drop out, and some who were dropped go on.
            if (course.root / "marking" / f"{NAME}-{name}.html").exists():
                team[name].work()
        files = [path for each in team.values() for path in each.files]
        merge(queue, chance.sample(files, min(len(files), chance.randint(0, 2))))
        queue.refresh()
    merge(queue, chance.sample(files, len(files)))
    queue.refresh()

    points = {item.id: item.points for item in queue.sheet.cells[QUESTION].rubric}
    for key, row in queue.sheet.rows.items():
        given = {points[items[0]] for each in team.values() for items in each.last_words(key) if items}
        if row.review_flag and len(given) <= 1 and any(len(each.last_words(key)) > 1 for each in team.values()):
            continue  # One assistant left two marks, and the instructor chooses.
        assert row.marking.points in (given or {None}) or (row.review_flag and row.marking.points is not None), seed
        assert row.review_flag or len(given) <= 1, seed
    before = queue.sheet.rows
    merge(queue, chance.sample(files, len(files)))
    queue.refresh()
    assert queue.sheet.rows == before, seed


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 6))])
def test_any_sharing_and_merging_leaves_a_current_mark_or_a_review_flag(course, seed):
    play(course, seed)
