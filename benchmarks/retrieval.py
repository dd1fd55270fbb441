"""How often the right passage is found, and how fast.

python -m benchmarks.retrieval DATA [pdf] [web] [speed] [many]
"""

import argparse
import ast
import asyncio
import hashlib
import io
import json
import multiprocessing
import os
import re
import statistics
import tempfile
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

import pypdfium2

from agent.documents import Document, Page, Passage, Reading, Source
from agent.evidence.library import Indexed, Library, open_library
from agent.evidence.passages import split
from agent.evidence.words import rank
from agent.readers import reader_version
from agent.settings import StateSettings
from agent.store import files, readings
from agent.store.database import Database, open_database
from agent.text import count_words
from benchmarks.matching import normalise

STANDING_PAGES = 10_000
RUNS = 5


def rows(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line]


def holds(passages: Sequence[Passage], answers: Sequence[str]) -> bool:
    return any(normalise(a) in normalise(passage.text) for passage in passages for a in answers)


def has_answer(passages: Sequence[Passage], answer: str) -> bool:
    """Answers are as published: a list is one string, and 1,500 is written 1500.00."""
    text = normalise(" ".join(passage.text for passage in passages))
    if re.fullmatch(r"\d+\.0+", answer):
        whole = int(float(answer))
        return bool(re.search(rf"(?<![\d,.])(?:{whole}|{whole:,})(?!,?\d)", text))
    items = ast.literal_eval(answer) if answer.startswith("[") else [answer]
    return all(normalise(str(item)).rstrip(". ") in text for item in items)


@asynccontextmanager
async def fresh_state() -> AsyncIterator[tuple[Database, Path]]:
    """An empty database and an empty data folder."""
    with tempfile.TemporaryDirectory() as home:
        folder = Path(home, "data")
        folder.mkdir()
        os.environ.update(
            FOOTNOTE_HOME=home,
            FOOTNOTE_DATA_DIR=str(folder),
            FOOTNOTE_DATABASE_URL="",
            CHROMA_URL="",
        )
        async with open_database(StateSettings.read()) as db:
            yield db, folder


async def add_text(db: Database, path: Path, text: str) -> None:
    """Stored as read already: the text is clean, and parsing takes a process a file."""
    path.write_bytes(data := text.encode())
    reading = Reading(pages=(Page(text=text),))
    await readings.save(db, hashlib.sha256(data).hexdigest(), reader_version(), reading)


async def stages(db: Database) -> AsyncIterator[tuple[str, Library, list[Indexed]]]:
    """The data folder before it has any vectors, and then with all of them."""
    for label, vectors in (("words only", False), ("fully indexed", True)):
        async with open_library(db, vectors=vectors) as library:
            found, problems = await library.standing()
            started = time.perf_counter()
            if problems or (vectors and not await library.embedded(found)):
                raise SystemExit(" ".join(problems) or "No vectors: see `footnote doctor`.")
            if vectors:
                count = sum(len(each.passages) for each in found)
                print(f"  embedded {count} passages in {time.perf_counter() - started:.0f} s")
            yield label, library, found


async def pdf(data: Path) -> None:
    questions = [row for row in rows(data / "pdf_qa/questions.jsonl") if row["answerable"]]
    literal = sum(row["answer_on_page"] for row in questions)
    off_topic = [row for row in rows(data / "web/questions.jsonl") if row["lang"] == "en"]
    async with fresh_state() as (db, folder):
        for name in {row["doc"] for row in questions}:
            (folder / name).write_bytes((data / "pdf_qa" / name).read_bytes())
        async for label, library, found in stages(db):
            by_name = {each.source.file: each for each in found}
            for k in (5, 10):
                pages = texts = 0
                for row in questions:
                    top = await library.search(row["question"], [by_name[row["doc"]]], k)
                    pages += any(passage.page in row["pages"] for passage in top)
                    texts += row["answer_on_page"] and has_answer(top, row["answer"])
                print(
                    f"  {label}, top {k}: evidence page {pages} of {len(questions)}, "
                    f"literal answer {texts} of {literal}"
                )
            empty = [
                not await library.search(row["question"], [each], 5)
                for row in off_topic
                for each in found
            ]
            print(f"  {label}: nothing for {statistics.mean(empty):.0%} of off-topic questions")
        reachable = sum(
            has_answer(
                [p for p in by_name[row["doc"]].passages if p.page in row["pages"]], row["answer"]
            )
            for row in questions
            if row["answer_on_page"]
        )
        print(f"  literal answers in the evidence pages as read: {reachable} of {literal}")
        sizes = [count_words(passage.text) for each in found for passage in each.passages]
        print(f"  words in a passage: median {statistics.median(sizes):.0f}, most {max(sizes)}")


async def web(data: Path) -> None:
    corpus, questions = rows(data / "web/corpus.jsonl"), rows(data / "web/questions.jsonl")

    def report(label: str, results: Sequence[Sequence[Passage]]) -> None:
        hits = defaultdict(list)
        for row, top in zip(questions, results, strict=True):
            hits["all"].append(hit := holds(top, row["answers"]))
            hits[row["lang"]].append(hit)
        shares = ", ".join(f"{name} {statistics.mean(each):.1%}" for name, each in hits.items())
        print(f"  {label}, answer in the top 5: {shares}")

    passages = [
        passage
        for row in corpus
        for passage in split(
            Document(
                source=Source(title=row["title"], url=row["url"]), pages=(Page(text=row["text"]),)
            )
        )
    ]
    report("as web pages", [rank(row["question"], passages, 5) for row in questions])
    async with fresh_state() as (db, folder):
        for number, row in enumerate(corpus):
            await add_text(db, folder / f"{number:05}.txt", row["text"])
        async for label, library, found in stages(db):
            results = [await library.search(row["question"], found, 5) for row in questions]
            report(f"as files, {label}", results)


def bare_seconds(data: bytes) -> float:
    started = time.perf_counter()
    for page in pypdfium2.PdfDocument(data):
        page.get_textpage().get_text_range()
    return time.perf_counter() - started


def ready_seconds(data: bytes) -> float:
    """From a stored file that was never read to the result of a first search."""

    async def measure() -> float:
        async with fresh_state() as (db, _), open_library(db) as library:
            file = await files.save(db, "thread", "long.pdf", data)
            started = time.perf_counter()
            await library.search("total revenue", [await library.open(file)], 5)
            return time.perf_counter() - started

    return asyncio.run(measure())


def longest_pdf(data: Path) -> bytes:
    paths = (data / "pdf_qa").glob("*.pdf")
    return max(paths, key=lambda path: len(pypdfium2.PdfDocument(path))).read_bytes()


async def query_times(library: Library, data: Path) -> str:
    times = []
    for row in rows(data / "pdf_qa/questions.jsonl"):
        started = time.perf_counter()
        await library.search(row["question"], (await library.standing())[0], 10)
        times.append((time.perf_counter() - started) * 1000)
    return f"median {statistics.median(times):.0f} ms, slowest {max(times):.0f} ms"


async def speed(data: Path) -> None:
    once = longest_pdf(data)
    original, repeated, tenfold = (
        pypdfium2.PdfDocument(once),
        pypdfium2.PdfDocument.new(),
        io.BytesIO(),
    )
    for _ in range(10):
        repeated.import_pages(original)
    repeated.save(tenfold)
    pages = len(original)

    # A new process for each run, so that no cache is warm; in turn, so that noise hits all alike.
    jobs = ((bare_seconds, once), (ready_seconds, once), (ready_seconds, tenfold.getvalue()))
    with ProcessPoolExecutor(
        1, multiprocessing.get_context("spawn"), max_tasks_per_child=1
    ) as pool:
        runs = [[pool.submit(*job).result() for job in jobs] for _ in range(RUNS)]
    bare, ready, long = map(statistics.median, zip(*runs, strict=True))
    print(f"  {pages} pages: PDFium {bare:.2f} s, ready {ready:.2f} s ({ready / bare:.1f} times)")
    print(f"  {pages * 10} pages: ready {long:.2f} s ({long / ready:.1f} times {pages} pages)")

    async with fresh_state() as (db, folder), open_library(db) as library:
        first = await library.open(await files.save(db, "thread", "long.pdf", once))
        if not await library.embedded([first]):
            raise SystemExit("No vectors: see `footnote doctor`.")
        for copy in range(-(-STANDING_PAGES // pages)):
            (folder / f"{copy}.pdf").write_bytes(once + f"\n% copy {copy}\n".encode())
        found, _ = await library.standing()
        for label in ("words only", "with vectors"):
            total = sum(each.pages for each in found)
            print(
                f"  query over {total} standing pages, {label}:", await query_times(library, data)
            )
            for each in found:  # The text is the same, and embedding it again takes half an hour.
                each.content.vectors = first.content.vectors.copy()


async def many(data: Path) -> None:
    """As many standing pages as in `speed`, but each in a file of its own."""
    pages = [
        page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(longest_pdf(data))
    ]
    async with fresh_state() as (db, folder):
        for number in range(STANDING_PAGES):
            text = f"Copy {number}\n\n{pages[number % len(pages)]}"
            await add_text(db, folder / f"{number:05}.txt", text)
        async with open_library(db, vectors=False) as library:
            started = time.perf_counter()
            found, _ = await library.standing()
            print(f"  {len(found)} files indexed by words in {time.perf_counter() - started:.0f} s")
            print("  query over them, words only:", await query_times(library, data))


def main() -> None:
    parts = {"pdf": pdf, "web": web, "speed": speed, "many": many}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds pdf_qa/ and web/")
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(parts)}; all by default")
    arguments = parser.parse_args()
    if not (arguments.data / "pdf_qa").is_dir() or set(arguments.parts) - set(parts):
        parser.error(f"give a folder with pdf_qa/ and web/, then any of {', '.join(parts)}")
    for name in arguments.parts or parts:
        print(name, flush=True)
        asyncio.run(parts[name](arguments.data))


if __name__ == "__main__":
    main()
