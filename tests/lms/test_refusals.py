"""Downloads that are empty, damaged, too big or out of bounds."""

import random
import stat
import zipfile

import pytest

from helpers.course.errors import CourseError
from helpers.course.gradebook.status import outcomes
from helpers.course.lms.downloads import archive as download
from tests.lms.desk import PS2, notebook, zipped

WORK = notebook("work")
HONEST = {"roejo_2_12_a.ipynb": WORK}


def with_password(archive):
    flags = archive.index(b"PK\x01\x02") + 8
    return archive[:flags] + b"\x01" + archive[flags + 1 :]


def nested(depth):
    return zipped({"deeper.zip": nested(depth - 1)} if depth > 1 else {"a.ipynb": WORK})


def link(name):
    info = zipfile.ZipInfo(name)
    info.external_attr = (stat.S_IFLNK | 0o777) << 16
    return info


@pytest.mark.parametrize("entries", [{}, {"index.html": b""}, {"notes.txt": b""}, {"../alice.ipynb": WORK}])
def test_collecting_nothing_is_an_error(desk, entries):
    with pytest.raises(CourseError, match="Nothing to collect"):
        desk.collect(entries)
    assert not desk.course.submitted.exists()


def test_what_is_no_download_gets_a_plain_error(desk):
    for path, message in [
        (desk.file(zipped(HONEST)[:-30], ".zip"), "not a readable zip"),
        (desk.folder / "absent.zip", "no file or folder"),
        (desk.course.root, "course's own folder"),
        (desk.course.submitted, "course's own folder"),
    ]:
        with pytest.raises(CourseError, match=message):
            desk.collect(path)


@pytest.mark.parametrize("prefix", ["../", "/", "x/../../", "..\\", "C:/", "\\\\server\\"])
def test_a_path_that_escapes_is_refused_and_the_rest_collected(desk, prefix):
    assert desk.collect({f"{prefix}doejane_1_11_a.ipynb": WORK, **HONEST}) == 1
    assert desk.students() == ["roejo-2"]
    assert "doejane_1_11_a.ipynb: its path leads out" in desk.out
    assert not list(desk.folder.rglob("*doejane*"))


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"not a zip", "not a readable zip"),
        (zipped({}), "holds no work"),
        (with_password(zipped({"a.ipynb": WORK})), "password"),
        (zipped({"../../a.ipynb": WORK}), "leads out"),
        (zipped({link("a.ipynb"): b"../../source"}), "link"),
        (zipped({"x/" * 30 + "a.ipynb": WORK}), "folders deep"),
        (nested(4), "limit of 3 zips"),
        (zipped({"a.ipynb": bytes(2**20 + 1)}), "larger than the limit of 1 MB"),
        (zipped({f"{n}.ipynb": bytes(2**20) for n in range(3)}), "expands past the limit of 2 MB"),
        (zipped({f"{n}.txt": b"" for n in range(51)}), "50 files"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_zip_costs_only_its_sender(desk, monkeypatch, content, reason):
    for limit, value in {"MAX_FILE_BYTES": 2**20, "MAX_INNER_BYTES": 2**21, "MAX_INNER_FILES": 50}.items():
        monkeypatch.setattr(download, limit, value)
    assert desk.collect({"doejane_1_11_work.zip": content, **HONEST}) == 0
    refused, _ = outcomes(desk.course, PS2)
    assert refused.status == "ungraded" and reason in " ".join(refused.notes) and reason in desk.out
    assert not any(name.endswith(".ipynb") for name in desk.files("doejane-1"))
    assert desk.work("roejo-2") == WORK


def test_zips_within_the_limit_of_nesting_are_opened(desk):
    desk.collect({"doejane_1_11_work.zip": nested(3), **HONEST})
    assert desk.work("doejane-1") == WORK


@pytest.mark.parametrize("big", [{"a_1_11_a.ipynb": bytes(2**20)}, {"a_1_11_a.zip": zipped({"a.ipynb": bytes(2**20)})}])
def test_a_download_past_the_limit_is_refused_whole(desk, monkeypatch, big):
    monkeypatch.setattr(download, "MAX_BYTES", 2**20)
    with pytest.raises(CourseError, match="limit of 1 MB"):
        desk.collect(big | HONEST)
    assert desk.students() == []


def test_links_in_a_folder_are_not_followed(desk):
    folder = desk.folder / "class"
    (folder / "alice").mkdir(parents=True)
    (folder / "alice" / "ps2.ipynb").symlink_to(desk.course.source_notebook(PS2))
    (folder / "carol").symlink_to(desk.course.source)
    (folder / "bob.ipynb").write_bytes(WORK)
    assert desk.collect(folder) == 1
    assert (desk.students(), desk.files("alice")) == (["alice", "bob"], [])


def test_a_damaged_copy_does_not_displace_the_sound_one(desk):
    sound = zipped({"doejane_1_11_a.ipynb": WORK, **HONEST})
    damaged = desk.file(sound[:70] + bytes(20) + sound[90:], ".zip")
    desk.collect(damaged)
    assert desk.files("doejane-1") == []
    for path in (desk.file(sound, ".zip"), damaged):
        desk.collect(path)
        assert desk.work("doejane-1") == WORK


def test_a_zip_damaged_anywhere_gives_entries_or_a_plain_error(tmp_path):
    sound, rng = zipped({"a.zip": zipped({"é.ipynb": b"{}"}), "b.ipynb": b"{}"}), random.Random(0)
    errors = 0
    for _ in range(500):
        damaged = bytearray(sound)
        for _ in range(3):
            damaged[rng.randrange(len(sound))] = rng.randrange(256)
        (tmp_path / "d.zip").write_bytes(damaged)
        try:
            assert all(each.file or each.refusal for each in download.Download(tmp_path / "d.zip", tmp_path).entries)
        except CourseError:
            errors += 1
    assert 0 < errors < 500


def test_names_reach_neither_the_terminal_nor_the_path_as_they_are(desk):
    desk.collect({f"\x1b[2J*?{'王' * 200}_7_assignsubmission_file/{'é' * 300}:\n.pdf": b"", "\x1b]0;x\x07": b""})
    (student,) = desk.students()
    assert "\x1b" not in desk.out and student.startswith("2j-wang") and len(student) <= 60
    assert desk.files(student) == ["é" * 60 + ".pdf"]
