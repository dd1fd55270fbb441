"""The terminal's threads, which people know by name."""

import getpass
import shlex
import unicodedata
from itertools import count
from uuid import uuid4

from agent.errors import FootnoteError
from agent.messages import Person
from agent.store import threads
from agent.store.database import Database
from agent.text import one_line

PLATFORM = threads.TERMINAL
MAX_NAME_WORDS = 4
MAX_NAME_CHARS = 32


def user() -> Person:
    try:
        name = one_line(getpass.getuser())
    except (KeyError, OSError):  # A container's user may have no name.
        name = "user"
    return Person(id=f"{PLATFORM}:{name}", name=name, admin=True)


def thread_id(name: str) -> str:
    return f"{PLATFORM}:{name}"


def command(verb: str, name: str) -> str:
    """The start of a command line about a thread, ready to be pasted."""
    bare = all(char in "-_" or _in_word(char) for char in name)
    return f"footnote {verb} {'-- ' if name[0] == '-' else ''}{name if bare else shlex.quote(name)}"


async def start(db: Database, name: str | None, request: str) -> str:
    """Make sure of a named thread, or start one with a name that is free."""
    if name:
        await _add(db, name)
        return name
    stem = _name_from(request)
    for number in count(1):
        name = f"{stem}-{number}" if number > 1 else stem
        if await _add(db, name):
            break
    return name or stem


async def require(db: Database, name: str) -> None:
    if await threads.get(db, thread_id(name)):
        return
    latest = await threads.latest_on(db, PLATFORM, 8)
    names = ", ".join(thread.removeprefix(thread_id("")) for thread in latest)
    advice = f"The latest are: {names}." if names else "Start one with `footnote research TOPIC`."
    raise FootnoteError(f'There is no thread called "{name}". {advice}')


async def _add(db: Database, name: str) -> bool:
    """Whether it was this call that made the thread, and not another command's."""
    thread = threads.Thread(
        id=thread_id(name), platform=PLATFORM, owner=user().id, address={"key": uuid4().hex}
    )
    await threads.add(db, thread)
    return await threads.get(db, thread.id) == thread


def _name_from(request: str) -> str:
    words = "".join(char if _in_word(char) else " " for char in request.lower()).split()
    telling = [word for word in words if word not in _FILLER] or words
    kept = telling[:MAX_NAME_WORDS]
    while len(kept) > 1 and len("-".join(kept)) > MAX_NAME_CHARS:
        kept.pop()
    return "-".join(kept)[:MAX_NAME_CHARS] or "report"


def _in_word(char: str) -> bool:
    return unicodedata.category(char)[0] in "LMN"


_FILLER = frozenset(
    """a about an and are can did do does explain for how i in is it me my of on or please report
    s summarise summarize tell the this to was what when which who why with write""".split()  # noqa: SIM905
)
