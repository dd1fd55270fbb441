import asyncio
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import suppress

from agent import wording
from agent.errors import FootnoteError
from agent.settings import StateSettings
from agent.store.database import open_database
from bot.terminal import options, output, threads
from bot.terminal.conversation import Conversation
from bot.terminal.errors import Interrupted

ATTACH = "/file"
GREETING = (
    "Ask for a report, then say what to change. "
    f"`{ATTACH} PATH` adds a file to your next message; `quit` ends."
)


def configure(parser: ArgumentParser) -> None:
    options.add_optional_thread(parser)
    options.add_files(parser)
    options.add_no_web(parser)


def run(args: Namespace) -> int:
    output.note(GREETING)
    # One event loop for all turns, which rests while the prompt waits, so Ctrl-C works at both.
    with asyncio.Runner() as loop:
        for line in _lines():
            word, _, path = line.partition(" ")
            if word == ATTACH:
                args.files += [path.strip().strip("'\"")] if path else []
                output.note(f"With your next message: {', '.join(args.files) or 'no files'}")
                continue
            try:
                loop.run(_say(args, line))
            except Interrupted:
                raise
            except FootnoteError as error:
                output.note(str(error))
    if args.thread:
        output.note(f"To come back: {threads.command('chat --thread', args.thread)}")
    return 0


def _lines() -> Iterator[str]:
    typed = sys.stdin.isatty() and sys.stdout.isatty()
    if typed:
        with suppress(ImportError):
            import readline  # noqa: F401  Gives the prompt editing and a history.
    with suppress(EOFError, KeyboardInterrupt):
        while True:
            line = options.joined([input("\n> " if typed else "")])
            if line.lower().strip("/.!") in ("quit", "exit"):
                return
            if line:
                yield line


async def _say(args: Namespace, text: str) -> None:
    async with open_database(StateSettings.read()) as db:
        args.thread = await threads.start(db, args.thread, text)
        paths, args.files = args.files, []
        command, text = wording.split_command(text)
        conversation = Conversation(db, args.thread, prompting=True)
        await conversation.ask(text, paths, command=command, web=args.web)
