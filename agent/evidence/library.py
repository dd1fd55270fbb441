"""The files that can be searched: each parsed and embedded once, whoever brings it."""

import asyncio
import logging
from collections.abc import AsyncIterator, Iterable, Sequence
from contextlib import asynccontextmanager
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from agent.documents import Passage, StoredFile
from agent.evidence.indexed import Indexed
from agent.evidence.search import search
from agent.evidence.settings import RetrievalSettings
from agent.evidence.shelf import Shelf
from agent.evidence.standing import Standing
from agent.evidence.vectors import Vectoriser, explain
from agent.settings import StateSettings
from agent.store import files
from agent.store.database import Database
from agent.text import clean

__all__ = ["Indexed", "Library", "open_library", "why_no_vectors"]

log = logging.getLogger(__name__)

PROBE_SECONDS = 60
VECTORS_EXTRA = ("chromadb", "huggingface_hub", "onnxruntime", "tokenizers")


@asynccontextmanager
async def open_library(db: Database, *, vectors: bool = True) -> AsyncIterator["Library"]:
    """One for each process. Only the holder of the state folder's lock may ask for `vectors`."""
    state = StateSettings.read()
    if reason := why_no_vectors():
        log.info("Files are searched by words only. %s", reason)
    vectoriser = _vectoriser(db, state) if vectors and not reason else None
    try:
        yield Library(db, state.footnote_data_dir, vectoriser)
    finally:
        if vectoriser:
            await vectoriser.close()


def why_no_vectors() -> str:
    """What in the set-up keeps files from being searched by meaning, if anything does."""
    own = RetrievalSettings.read()
    if own.footnote_embedder.strip().lower() in ("off", "false", "no", "none", "0"):
        return "FOOTNOTE_EMBEDDER is off."
    if not all(map(find_spec, VECTORS_EXTRA)):
        return 'The vectors extra is missing. Install with it, as in: pip install ".[vectors]"'
    # Workers may share a state folder, and two processes would ruin Chroma's.
    if StateSettings.read().footnote_database_url and not own.chroma_url:
        return "With PostgreSQL, the vectors need CHROMA_URL."
    return ""


class Library:
    def __init__(self, db: Database, data_dir: Path, vectoriser: Vectoriser | None) -> None:
        self._db = db
        self._shelf = Shelf(db)
        self._standing = Standing(db, self._shelf, data_dir)
        self._vectoriser = vectoriser

    async def open(self, file: StoredFile) -> Indexed:
        """A stored file, searchable by words at once. Raises `UnreadableFile`."""
        indexed = await self._shelf.get(file, partial(files.load, self._db, file))
        for evicted in self._shelf.keep(indexed):
            if self._vectoriser:  # Or a long queue would keep them all in memory.
                self._vectoriser.drop(evicted.content)
        self._embed([indexed])
        return indexed

    async def standing(self) -> tuple[list[Indexed], list[str]]:
        """The data folder as it is now, and a sentence for each file in it that cannot be read."""
        found, problems, dropped = await self._standing.refresh()
        await self._forget(dropped, wait=False)
        self._embed(found, standing=True)
        return found, problems

    async def search(self, query: str, within: Sequence[Indexed], k: int) -> list[Passage]:
        """The best passages of these files; none if the query has nothing to do with them."""
        query = clean(query)

        def run() -> list[Passage]:
            useful = any(indexed.content.vectors is not None for indexed in within)
            vector = self._vectoriser.embed_query(query) if self._vectoriser and useful else None
            return search(query, vector, within, k)

        return await asyncio.to_thread(run)

    async def embedded(self, within: Sequence[Indexed]) -> bool:
        """Wait for these files' vectors. False if they will not come."""
        if not self._vectoriser:
            return False
        self._embed(within)
        for indexed in within:
            await self._vectoriser.wait(indexed.content)
        return all(each.content.vectors is not None for each in within if each.passages)

    async def forget(self, digests: Iterable[str]) -> None:
        """Delete all that was made from these files, unless the data folder has the same file."""
        await self._forget(set(digests), wait=True)

    async def probe(self) -> dict[str, str | None]:
        """Try each part: its name, and what is wrong with it or None. May download the model."""
        faults: dict[str, str | None] = {}
        if vectoriser := self._vectoriser:
            for name, start in (
                ("Embedding model", vectoriser.embedder),
                ("Chroma", vectoriser.store),
            ):
                try:
                    await asyncio.wait_for(start(), PROBE_SECONDS)
                    faults[name] = None
                except TimeoutError:
                    faults[name] = f"Not ready after {PROBE_SECONDS} seconds. Check the network."
                    break
                except Exception as error:
                    faults[name] = f"{explain(error)} Until then, files are searched by words only."
        return faults

    def _embed(self, within: Iterable[Indexed], *, standing: bool = False) -> None:
        if self._vectoriser:
            for indexed in within:
                self._vectoriser.request(indexed.content, standing=standing)

    async def _forget(self, digests: set[str], *, wait: bool) -> None:
        digests = {digest for digest in digests if not self._standing.has(digest)}
        for digest in digests:
            await self._shelf.forget(digest)
        if self._vectoriser and digests:
            await self._vectoriser.forget(digests, wait=wait)


def _vectoriser(db: Database, state: StateSettings) -> Vectoriser:
    own = RetrievalSettings.read()
    hub, server = (
        str(url).rstrip("/") if url else None for url in (own.hf_base_url, own.chroma_url)
    )
    place = server or state.footnote_home.absolute() / "chroma"
    return Vectoriser(db, own.footnote_embedder.strip(), hub, place)
