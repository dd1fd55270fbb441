from argparse import ArgumentParser, Namespace
from uuid import uuid4

from agent.documents import Passage, StoredFile
from agent.errors import FootnoteError
from agent.evidence.library import Indexed, Library, open_library, why_no_vectors
from agent.settings import StateSettings
from agent.store import files
from agent.store.database import open_database
from bot.terminal import options, output
from bot.terminal.conversation import attach
from bot.terminal.errors import WrongCall
from bot.turns import locks

BUSY = "Another footnote process has the vectors open."
BROKEN = "`footnote doctor` says why."


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("question", nargs="*", metavar="QUESTION", help="what to look for")
    options.add_files(parser, required=True)
    parser.add_argument(
        "-k", type=options.positive, default=5, metavar="N", help="how many passages; 5 by default"
    )
    options.add_json(parser)


async def run(args: Namespace) -> int:
    question = options.joined(args.question)
    if not question:
        raise WrongCall('The question is empty. Try: footnote find "the rent" --file lease.pdf')
    state = StateSettings.read()
    holder = f"find:{uuid4().hex}"
    async with open_database(state) as db:
        try:
            attached, problems = await attach(db, holder, args.files)
            with locks.try_vectors(db, state) as vectors:
                async with open_library(db, vectors=vectors) as library:
                    within, warnings = await _index(library, attached, vectors)
                    passages = await library.search(question, within, args.k) if within else []
        finally:
            # The text and the vectors stay, so that the next question about a file is quick.
            await files.release_all(db, holder)
    if within and not passages:
        warnings.append("No passage fits the question. Try other words.")
    for warning in warnings:
        output.note(warning)
    _show(passages, [*problems, *warnings], args.json)
    return 0 if passages else 1


async def _index(
    library: Library, attached: tuple[StoredFile, ...], vectors: bool
) -> tuple[list[Indexed], list[str]]:
    within, warnings = [], []
    for file in attached:
        try:
            within.append(await library.open(file))
        except FootnoteError as error:
            warnings.append(str(error))
    if within and not await library.embedded(within):
        reason = why_no_vectors() or (BROKEN if vectors else BUSY)
        warnings.append(f"Ranked by words only. {reason}")
    return within, warnings


def _show(passages: list[Passage], warnings: list[str], in_json: bool) -> None:
    if in_json:
        found = [{"file": p.source.file, "page": p.page, "text": p.text} for p in passages]
        output.as_json({"passages": found, "warnings": warnings})
        return
    for passage in passages:
        place = ", ".join(filter(None, (passage.source.file, passage.place)))
        output.result(f"--- {place} ---\n{passage.text}")
