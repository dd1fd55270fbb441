"""Arguments that several commands share."""

from argparse import ArgumentParser, ArgumentTypeError

from agent.text import clean, one_line

MAX_THREAD_CHARS = 100


def add_json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON object, come what may")


def add_files(parser: ArgumentParser, required: bool = False) -> None:
    parser.add_argument(
        "--file",
        action="append",
        default=[],
        required=required,
        dest="files",
        metavar="F",
        help="a file to read; repeat it for more",
    )


def add_no_web(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--no-web", action="store_false", dest="web", help="use files only, and search nothing"
    )


def add_thread(parser: ArgumentParser) -> None:
    parser.add_argument("thread", type=thread_name, metavar="THREAD", help="the thread's name")


def add_optional_thread(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--thread",
        type=thread_name,
        metavar="NAME",
        help="the thread to use or start; by default a new one, named after the request",
    )


def joined(words: list[str]) -> str:
    """Text that was typed with or without quotes around it."""
    return clean(" ".join(words)).strip()


def positive(text: str) -> int:
    if not text.isdecimal() or not 0 < int(text) < 10**9:
        raise ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def thread_name(text: str) -> str:
    name = one_line(text)
    if not 0 < len(name) <= MAX_THREAD_CHARS:
        raise ArgumentTypeError(f"a thread's name has 1 to {MAX_THREAD_CHARS} characters")
    return name
