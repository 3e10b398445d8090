import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from taxotui.models.errors import FileError
from taxotui.storage.files import atomic_write, read_text
from tests.formats.helpers import saved

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs links, modes and devices")


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\r\ufeff")))
@example("é")
@example("茶")
@example("Ã©")
@example("+/v8 a")
@example("# coding: cp1252\n£€×÷")
def test_valid_utf8_is_never_misread(text):
    assert read_text(saved("a.txt", text)) == text


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *[("Crème\n茶", encoding) for encoding in ("utf-8-sig", "utf-16", "utf-32")],
        *[
            (text, "cp1252")
            for text in ("Crème brûlée", "Café", "£5", "Größe > Äpfel", "It’s 5 €", "Niño", "Pää")
        ],
    ],
)
def test_other_encodings_are_recognised(text, encoding):
    assert read_text(saved("a.txt", text.encode(encoding))) == text


def test_a_named_encoding_is_obeyed():
    path = saved("a.txt", "a\nŁódź".encode("cp1250"))
    assert read_text(path, "cp1250") == "a\nŁódź"
    with pytest.raises(FileError, match="line 2: this is not utf-8 text"):
        read_text(path, "utf-8")
    with pytest.raises(FileError, match="is not an encoding"):
        read_text(path, "klingon")


def test_a_failed_write_leaves_the_old_file_and_nothing_else():
    path = saved("a.txt", "old")
    with pytest.raises(KeyboardInterrupt), atomic_write(path) as out:
        out.write("new")
        raise KeyboardInterrupt
    assert [(file.name, file.read_text()) for file in Path().iterdir()] == [("a.txt", "old")]


@posix
def test_links_and_modes_survive():
    target, link = saved("a.txt", "old"), Path("link.txt")
    target.chmod(0o640)
    link.symlink_to(target)
    with atomic_write(link) as out:
        out.write("né\n")
    assert link.is_symlink()
    assert (target.read_bytes(), target.stat().st_mode & 0o777) == ("né\n".encode(), 0o640)


@posix
def test_standard_output_is_added_to_rather_than_replaced():
    code = (
        "from pathlib import Path; from taxotui.storage.files import atomic_write\n"
        "with atomic_write(Path('/dev/stdout')) as out: out.write('new')"
    )
    log = saved("log.txt", "old ")
    with log.open("a") as stdout:
        subprocess.run([sys.executable, "-c", code], stdout=stdout, check=True)
    assert log.read_text() == "old new"


@pytest.mark.parametrize(("name", "cause"), [("gone/a.txt", "no such folder"), (".", "it is a folder")])
def test_a_place_that_cannot_be_written(name, cause):
    with pytest.raises(FileError, match=cause), atomic_write(Path(name)) as out:
        out.write("new")


@pytest.mark.parametrize("text", ["level 1,level 2\nFood,Nuts", "Food > Nuts", '{"Food": {"Nuts": {}}}'])
def test_a_code_fence_from_a_chat_is_not_a_concept(text, taxotui):
    Path("pasted.txt").write_text(f"```text\n{text}\n```\n")
    taxotui("import", "pasted.txt")
    assert taxotui.paths() == ["Food", "Food > Nuts"]
