import asyncio
import sqlite3
import sys
import threading
from contextlib import closing
from itertools import islice, product

import pytest

from agent.documents import Page, Reading
from agent.evidence import passages, shelf, vectors
from agent.evidence.embedder import Embedder
from agent.evidence.library import open_library
from agent.store import readings
from tests.fakes.files import pdf
from tests.fakes.hub import MEANINGS, write_model

pytestmark = pytest.mark.usefixtures("model")

PAGES = ("The automobile is in the Larkspur yard.", "The hound sleeps indoors.")


@pytest.fixture
def embedded(monkeypatch):
    """Each text that the model is given."""
    texts, embed = [], Embedder.embed

    def noting(self, text):
        texts.append(text)
        return embed(self, text)

    monkeypatch.setattr(Embedder, "embed", noting)
    return texts


@pytest.fixture
def records(tmp_path):
    def count():
        with closing(sqlite3.connect(tmp_path / "home/chroma/chroma.sqlite3")) as connection:
            return connection.execute("select count(*) from embeddings").fetchone()[0]

    return count


@pytest.fixture
def already_read(db, store):
    """A stored file with the given reading, which spares the test the parsing."""

    async def save(name, *pages):
        file = await store(name, name)
        reading = Reading(pages=tuple(Page(number=n, text=t) for n, t in enumerate(pages, 1)))
        await readings.save(db, file.digest, shelf.reader_version(), reading)
        return file

    return save


async def index(db, file):
    async with open_library(db) as library:
        assert await library.embedded([await library.open(file)])


async def test_meaning_is_found_and_chroma_holds_no_text(db, already_read, tmp_path):
    async with open_library(db) as library:
        yard = await library.open(await already_read("takeover.pdf", *PAGES))
        other = await library.open(await already_read("other.pdf", "A puppy."))
        assert await library.embedded([yard, other])
        assert [p.text for p in await library.search("dog", [yard], 5)] == [PAGES[1]]
        assert await library.search("bakery", [yard], 5) == []
        assert await library.probe() == {"Embedding model": None, "Chroma": None}
    stored = b"".join(p.read_bytes() for p in (tmp_path / "home/chroma").rglob("*") if p.is_file())
    assert yard.source.digest.encode() in stored
    assert b"Larkspur" not in stored
    assert b"takeover" not in stored


async def test_only_new_text_or_a_new_model_is_embedded(
    db, already_read, embedded, records, tmp_path
):
    for _ in range(2):
        await index(db, await already_read("yard.pdf", *PAGES))
    assert sorted(embedded) == sorted(PAGES)

    file = await already_read("yard.pdf", PAGES[0], "The hound sleeps outdoors.")
    await index(db, file)
    assert (embedded[2:], records()) == (["The hound sleeps outdoors."], 2)

    write_model(tmp_path / "model", (*MEANINGS, "yard garden"))
    await index(db, file)
    assert (len(embedded), records()) == (5, 4)

    async with open_library(db) as library:
        await library.forget([file.digest])
        assert records() == 0


async def test_a_turn_in_flight_does_not_bring_a_forgotten_file_back(db, already_read, records):
    file = await already_read("yard.pdf", *PAGES)
    async with open_library(db) as library:
        opened = await library.open(file)
        await library.forget([file.digest])
        assert not await library.embedded([opened])
        assert await library.embedded([await library.open(await already_read("b.pdf", "Bread."))])
    assert records() == 1


async def test_what_was_forgotten_without_chroma_is_swept_up(db, library, already_read, records):
    file = await already_read("yard.pdf", *PAGES)
    await index(db, file)
    await library.forget([file.digest])
    assert records() == 2
    async with open_library(db) as holder:
        await holder.open(await already_read("b.pdf", "Bread."))
        await holder._vectoriser._task
    assert records() == 1


async def test_more_passages_than_one_call_takes_and_the_last_page_is_found(
    db, store, records, monkeypatch
):
    monkeypatch.setattr(passages, "MAX_WORDS", 3)  # A passage a line keeps the PDF small.
    words = map("".join, product("bcdfghklmn", "aeiou", "prstvz", "aeiou", "lmnr"))
    pages = ["\n".join(f"Entry {word} blank." for word in islice(words, 30)) for _ in range(200)]
    async with open_library(db) as library:
        ledger = await library.open(await store("ledger.pdf", pdf(*pages, PAGES[0])))
        assert (await library.search("Larkspur yard", [ledger], 1))[0].page == 201
        assert await library.embedded([ledger])
        assert (await library.search("car", [ledger], 1))[0].page == 201
    assert records() == len(ledger.passages) > 5461


async def test_attachments_go_first_and_the_short_before_the_long(
    db, already_read, folder, embedded, monkeypatch
):
    queued, fetch = threading.Event(), vectors.fetch
    monkeypatch.setattr(vectors, "fetch", lambda *model: queued.wait(30) and fetch(*model))
    (folder / "standing.txt").write_text("Standing.")
    async with open_library(db) as library:
        standing, _ = await library.standing()
        await library.open(await already_read("long.pdf", *PAGES))
        await library.open(await already_read("short.pdf", "Short."))
        queued.set()
        await library._vectoriser.wait(standing[0].content)
    assert (embedded[0], embedded[-1], len(embedded)) == ("Short.", "Standing.", 4)


async def test_broken_characters_and_special_tokens_are_embedded(db, store):
    pages = "The hound \ud83d sleeps.", "The automobile prints <|endoftext|> at the end."
    async with open_library(db) as library:
        opened = await library.open(await store("odd.pdf", pdf(*pages)))
        assert await library.embedded([opened])
        assert (await library.search("dog \ud83d", [opened], 1))[0].page == 1
        assert (await library.search("<|endoftext|>", [opened], 1))[0].text == pages[1]


async def test_nobody_waits_for_the_download(db, already_read, monkeypatch):
    started, released, finished = threading.Event(), threading.Event(), threading.Event()

    def download(*_):
        started.set()
        released.wait(30)
        finished.set()

    monkeypatch.setattr(vectors, "fetch", download)
    file = await already_read("yard.pdf", *PAGES)
    async with open_library(db) as library:
        opened = await library.open(file)
        await asyncio.to_thread(started.wait)
        assert (await library.search("hound", [opened], 1))[0].page == 2
        await library.forget([file.digest])
    assert not finished.is_set()
    released.set()


@pytest.mark.parametrize(
    ("damaged", "part", "advice"),
    [
        ("model/model.onnx", "Embedding model", "could not be loaded"),
        ("model/tokenizer.json", "Embedding model", "could not be loaded"),
        ("home/chroma/chroma.sqlite3", "Chroma", "it is rebuilt by itself"),
    ],
)
async def test_a_damaged_part_leaves_words(db, already_read, tmp_path, damaged, part, advice):
    (tmp_path / damaged).parent.mkdir(exist_ok=True)
    (tmp_path / damaged).write_text("Not what it should be. " * 10)
    async with open_library(db) as library:
        opened = await library.open(await already_read("yard.pdf", *PAGES))
        assert not await library.embedded([opened])
        assert (await library.search("hound", [opened], 1))[0].page == 2
        assert advice in (await library.probe())[part]


async def test_vectors_are_tried_again_after_a_failure(db, already_read, tmp_path, monkeypatch):
    monkeypatch.setattr(vectors, "RETRY_SECONDS", 0)
    (tmp_path / "model/model.onnx").unlink()
    async with open_library(db) as library:
        opened = await library.open(await already_read("yard.pdf", *PAGES))
        assert not await library.embedded([opened])
        write_model(tmp_path / "model")
        assert await library.embedded([opened])


@pytest.mark.parametrize(
    ("name", "value"),
    [("FOOTNOTE_EMBEDDER", "Off"), ("FOOTNOTE_DATABASE_URL", "postgresql://localhost/footnote")],
)
async def test_chroma_stays_shut(db, already_read, tmp_path, monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    async with open_library(db) as library:
        assert not await library.embedded([await library.open(await already_read("a", *PAGES))])
    assert not (tmp_path / "home/chroma").exists()


@pytest.mark.parametrize("package", ["chromadb", "onnxruntime"])
async def test_without_the_extra_files_go_by_words_quietly(db, store, monkeypatch, caplog, package):
    monkeypatch.setitem(sys.modules, package, None)
    async with open_library(db) as library:
        within = [await library.open(await store("yard.txt", PAGES[0]))]
        assert not await library.embedded(within)
        assert [found.text for found in await library.search("yard", within, 1)] == [PAGES[0]]
        assert await library.probe() == {}
    assert caplog.text == ""
