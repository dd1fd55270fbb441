"""Trying each part of the set-up, and saying how to mend what fails."""

import asyncio
import shutil
from collections.abc import AsyncIterator, Mapping
from contextlib import AsyncExitStack

from agent import telemetry
from agent.errors import FootnoteError
from agent.evidence.folder import scan
from agent.evidence.library import open_library, why_no_vectors
from agent.models import open_models
from agent.models.caller import NO_MODEL
from agent.readers.ocr import usable_languages
from agent.readers.settings import ReaderSettings
from agent.settings import StateSettings
from agent.sources import open_web
from agent.store.checkpoints import open_checkpointer
from agent.store.connection import outage, state_folder
from agent.store.database import Database, open_database
from agent.text import counted
from bot import platforms
from bot.operations.finding import Finding
from bot.operations.variables import check_variables
from bot.turns import locks

LEAST_FREE_BYTES = 200 * 2**20
NOT_TRIED = "Not tried, because of --offline."


async def examine(*, offline: bool) -> AsyncIterator[Finding]:
    """One part's failure does not keep the others from being tried."""
    telemetry.turn_off()
    told = set()
    async with AsyncExitStack() as stack:
        doctor = _Doctor(stack, offline)
        parts = {
            "Settings": doctor.settings,
            "State folder": doctor.home,
            "Database": doctor.database,
            "Data folder": doctor.data_folder,
            "Scanned pages": doctor.ocr,
            "Search by meaning": doctor.vectors,
            "Models": doctor.models,
            "Sources": doctor.sources,
            "Chat": doctor.chat,
        }
        for name, check in parts.items():
            try:
                findings = await check(name)
            except Exception as error:
                if not (cause := str(error) if isinstance(error, FootnoteError) else outage(error)):
                    raise
                again = Finding("note", name, "Not tried, because of a failure above.")
                findings = [again if cause in told else Finding("FAIL", name, cause)]
            for finding in findings:
                told.add(finding.detail)
                yield finding


class _Doctor:
    def __init__(self, stack: AsyncExitStack, offline: bool) -> None:
        self._stack = stack
        self._offline = offline
        self._db: Database | FootnoteError | None = None

    async def settings(self, name: str) -> list[Finding]:
        return check_variables(name)

    async def home(self, name: str) -> list[Finding]:
        folder = state_folder(StateSettings.read())
        free = shutil.disk_usage(folder).free
        if free < LEAST_FREE_BYTES:
            raise FootnoteError(f"{folder} has only {free / 2**20:.0f} MB left. Free some space.")
        return [Finding("ok", name, f"{folder}, {free / 2**30:.1f} GB free")]

    async def database(self, name: str) -> list[Finding]:
        db = await self._database()
        async with open_checkpointer(StateSettings.read()):
            return [Finding("ok", name, "SQLite" if db.on_sqlite else "PostgreSQL")]

    async def data_folder(self, name: str) -> list[Finding]:
        state = StateSettings.read()
        folder = state.footnote_data_dir
        if "footnote_data_dir" in state.model_fields_set and not folder.exists():
            return [Finding("note", name, f"{folder} does not exist. Check FOOTNOTE_DATA_DIR.")]
        entries, problems = await asyncio.to_thread(scan, folder)
        faults = [Finding("FAIL", name, problem) for problem in problems]
        return faults or [Finding("ok", name, f"{counted(len(entries), 'file')} in {folder}")]

    async def ocr(self, name: str) -> list[Finding]:
        wanted = ReaderSettings.read().footnote_ocr_languages
        if languages := await asyncio.to_thread(usable_languages, wanted):
            return [Finding("ok", name, f"Tesseract, {languages}")]
        return [Finding("note", name, "Not read. That needs Tesseract and FOOTNOTE_OCR_LANGUAGES.")]

    async def vectors(self, name: str) -> list[Finding]:
        db = await self._database()
        if reason := why_no_vectors():
            return [Finding("note", name, f"Off. {reason}")]
        if self._offline:
            return [Finding("note", name, NOT_TRIED)]
        with locks.try_vectors(db, StateSettings.read()) as free:
            if not free:
                return [
                    Finding("note", name, "Not tried: a running Footnote has the vectors open.")
                ]
            async with open_library(db) as library:
                return _findings(await library.probe())

    async def models(self, name: str) -> list[Finding]:
        async with open_models(await self._database()) as models:
            if not models.available:
                return [Finding("note", name, f"{NO_MODEL} Until then, reports are quoted.")]
            if self._offline:
                return [Finding("note", name, NOT_TRIED)]
            return _findings(await models.probe(), "Model ")

    async def sources(self, name: str) -> list[Finding]:
        async with open_web() as web:
            if self._offline and web.available:
                return [Finding("note", name, NOT_TRIED)]
            faults = {} if self._offline else await web.probe()
            off = Finding("note", name, "Web search is off. See FOOTNOTE_SOURCES.")
            return _findings(faults, "Source ") or [off]

    async def chat(self, name: str) -> list[Finding]:
        if not platforms.any_wanted():
            return [Finding("note", name, platforms.NO_TOKENS)]
        if self._offline:
            return [Finding("note", name, NOT_TRIED)]
        return _findings(await platforms.probe())

    async def _database(self) -> Database:
        """Tried only once, since a server that is down takes long to say so."""
        if self._db is None:
            try:
                opening = open_database(StateSettings.read())
                self._db = await self._stack.enter_async_context(opening)
            except FootnoteError as error:
                self._db = error
        if isinstance(self._db, FootnoteError):
            raise self._db
        return self._db


def _findings(faults: Mapping[str, str | None], prefix: str = "") -> list[Finding]:
    return [
        Finding("FAIL" if fault else "ok", prefix + name, fault or "")
        for name, fault in faults.items()
    ]
