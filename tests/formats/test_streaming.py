import os
import threading
import tracemalloc
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from taxotui.models.errors import FileError
from taxotui.storage import files
from taxotui.storage.formats import read_taxonomy
from taxotui.storage.formats.tables import read_table, save_table, stream_table
from tests.formats.helpers import saved
from tests.trees import AWKWARD


def streamed(path):
    with stream_table(path, expect=["text"]) as table:
        return [table.header, *table.rows]


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".jsonl", ".parquet", ".xlsx"])
@given(rows=st.lists(st.lists(st.sampled_from([*AWKWARD, "'007", "'"]), min_size=2, max_size=2), min_size=1))
def test_a_table_comes_back_whole_and_streamed(suffix, rows):
    save_table(path := Path(f"t{suffix}"), ["text", "label"], rows)
    assert read_table(path, expect=["text"]).rows == rows
    assert streamed(path) == [["text", "label"], *rows]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_a_block_may_end_anywhere(monkeypatch, encoding):
    monkeypatch.setattr(files, "_BLOCK", 200)
    body = "plain;1\r\n" * 90 + '"two\r\nlines" ;2\r\n' * 40 + "Crème brûlée;3\r\n"
    path = saved("t.csv", f"A title\r\n\r\ntext;n\r\n{body}".encode(encoding))
    assert streamed(path)[1:] == [["plain", "1"]] * 90 + [["two\nlines", "2"]] * 40 + [["Crème brûlée", "3"]]


def test_memory_stays_flat(monkeypatch):
    monkeypatch.setattr(files, "_BLOCK", 10_000)
    path = saved("t.csv", "text\n" + f"{'word ' * 40}\n" * 20_000)
    streamed(saved("small.csv", "text\nx\n"))
    tracemalloc.start()
    with stream_table(path) as table:
        assert sum(1 for _ in table.rows) == table.total == 20_000
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < path.stat().st_size / 4


def test_a_pipe_can_be_streamed():
    os.mkfifo(pipe := Path("pipe.jsonl"))
    threading.Thread(target=pipe.write_text, args=['{"text": "a"}\n{"text": "b", "n": 1.10}\n']).start()
    assert streamed(pipe) == [["text", "n"], ["a", ""], ["b", "1.10"]]


def test_a_file_over_the_limit_is_refused_unread():
    os.truncate(path := saved("huge.csv", ""), files.LARGEST_FILE + 1)
    with pytest.raises(FileError, match="over the limit"):
        read_taxonomy(path)
