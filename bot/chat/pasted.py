"""Tokens and ids, as people paste them into settings."""

import re

from pydantic import AfterValidator, BeforeValidator
from pydantic_core import PydanticCustomError

from agent.settings import comma_list
from bot.chat.access import DIRECT


def _bare(token: object) -> object:
    """Docker's --env-file keeps quotes, and a file from Windows its line ends."""
    return token.strip(" \t\r\n\"'“”‘’").removeprefix("Bot ") if isinstance(token, str) else token


BARE_TOKEN = BeforeValidator(_bare)


def ids_like(pattern: str, example: str) -> AfterValidator:
    """A name in a list of ids would match nothing, and nobody would be told."""

    def check(ids: str) -> str:
        if not all(id == DIRECT or re.fullmatch(pattern, id) for id in comma_list(ids)):
            advice = "Give ids such as {example}, not names, with commas between them"
            raise PydanticCustomError("ids", advice, {"example": example})
        return ids

    return AfterValidator(check)
