"""Downloads that are empty, damaged, too big or out of bounds."""

import random
import stat
import zipfile

import pytest

from helpers.course.errors import CourseError
from helpers.course.gradebook.status import outcomes
from helpers.course.lms.downloads import archive as download
from tests.lms.instructor import PS2, notebook, zipped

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
def test_collecting_nothing_is_an_error(instructor, entries):
    with pytest.raises(CourseError, match="Nothing to collect"):
        instructor.collect(entries)
    assert not instructor.course.submitted.exists()


def test_what_is_no_download_gets_a_plain_error(instructor):
    for path, message in [
        (instructor.file(zipped(HONEST)[:-30], ".zip"), "not a readable zip"),
        (instructor.folder / "absent.zip", "no file or folder"),
        (instructor.course.root, "course's own folder"),
        (instructor.course.submitted, "course's own folder"),
    ]:
        with pytest.raises(CourseError, match=message):
            instructor.collect(path)


@pytest.mark.parametrize("prefix", ["../", "/", "x/../../", "..\\", "C:/", "\\\\server\\"])
def test_a_path_that_escapes_is_refused_and_the_rest_collected(instructor, prefix):
    assert instructor.collect({f"{prefix}doejane_1_11_a.ipynb": WORK, **HONEST}) == 1
    assert instructor.students() == ["roejo-2"]
    assert "doejane_1_11_a.ipynb: its path leads out" in instructor.out
    assert not list(instructor.folder.rglob("*doejane*"))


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
def test_a_bad_zip_costs_only_its_submitter(instructor, monkeypatch, content, reason):
    for limit, value in {"MAX_FILE_BYTES": 2**20, "MAX_INNER_BYTES": 2**21, "MAX_INNER_FILES": 50}.items():
        monkeypatch.setattr(download, limit, value)
    assert instructor.collect({"doejane_1_11_work.zip": content, **HONEST}) == 0
    refused, _ = outcomes(instructor.course, PS2)
    assert refused.status == "ungraded" and reason in " ".join(refused.notes) and reason in instructor.out
    assert not any(name.endswith(".ipynb") for name in instructor.files("doejane-1"))
    assert instructor.work("roejo-2") == WORK


def test_zips_within_the_limit_of_nesting_are_opened(instructor):
    instructor.collect({"doejane_1_11_work.zip": nested(3), **HONEST})
    assert instructor.work("doejane-1") == WORK


@pytest.mark.parametrize("big", [{"a_1_11_a.ipynb": bytes(2**20)}, {"a_1_11_a.zip": zipped({"a.ipynb": bytes(2**20)})}])
def test_a_download_past_the_limit_is_refused_whole(instructor, monkeypatch, big):
    monkeypatch.setattr(download, "MAX_BYTES", 2**20)
    with pytest.raises(CourseError, match="limit of 1 MB"):
        instructor.collect(big | HONEST)
    assert instructor.students() == []


def test_links_in_a_folder_are_not_followed(instructor):
    folder = instructor.folder / "class"
    (folder / "alice").mkdir(parents=True)
    (folder / "alice" / "ps2.ipynb").symlink_to(instructor.course.source_notebook(PS2))
    (folder / "carol").symlink_to(instructor.course.source)
    (folder / "bob.ipynb").write_bytes(WORK)
    assert instructor.collect(folder) == 1
    assert (instructor.students(), instructor.files("alice")) == (["alice", "bob"], [])


def test_a_damaged_copy_does_not_displace_the_sound_one(instructor):
    sound = zipped({"doejane_1_11_a.ipynb": WORK, **HONEST})
    damaged = instructor.file(sound[:70] + bytes(20) + sound[90:], ".zip")
    instructor.collect(damaged)
    assert instructor.files("doejane-1") == []
    for path in (instructor.file(sound, ".zip"), damaged):
        instructor.collect(path)
        assert instructor.work("doejane-1") == WORK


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


def test_names_reach_neither_the_terminal_nor_the_path_as_they_are(instructor):
    instructor.collect({f"\x1b[2J*?{'王' * 200}_7_assignsubmission_file/{'é' * 300}:\n.pdf": b"", "\x1b]0;x\x07": b""})
    (student,) = instructor.students()
    assert "\x1b" not in instructor.out and student.startswith("2j-wang") and len(student) <= 60
    (name,) = instructor.files(student)  # How far it is shortened depends on the length of the folder's path.
    assert name in ("é" * 60 + ".pdf", "é" * 16 + ".pdf")
