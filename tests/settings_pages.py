"""Write .env.example and docs/settings.md from the settings' own descriptions: `make settings`."""

import textwrap
from pathlib import Path

from bot.operations.variables import settings_classes

ROOT = Path(__file__).parent.parent
FIRST = ["ModelSettings", "SlackSettings", "DiscordSettings", "SourceSettings", "StateSettings"]
TITLES = {
    "Model": "Models",
    "Source": "Sources",
    "Budget": "Daily budgets",
    "Engine": "Turns",
    "Log": "Logs",
    "Reader": "Scanned pages",
    "Retrieval": "Search in files",
    "Share": "Shared reports",
}
ENV_INTRO = """\
# Copy this to .env, in the folder you run Footnote from, and fill in what you need.
# Nothing is required. A value that is commented out is the default.
"""
PAGE_INTRO = """\
# Settings

Footnote reads its settings once, at start, from the environment and from `.env` in the current
folder. The environment wins, an empty value counts as unset, and lists are separated by commas.
None is required. [.env.example](../.env.example) lists the same settings, ready to copy.
"""


def groups():
    """Each settings class's title, with its variables as (name, default, description)."""
    classes = settings_classes()
    order = [*FIRST, *sorted(c.__name__ for c in classes)]
    for settings in sorted(classes, key=lambda c: order.index(c.__name__)):
        fields = settings.model_fields.items()
        title = settings.__name__.removesuffix("Settings")
        title = TITLES.get(title, title)
        yield title, [(name.upper(), _shown(f.default), f.description) for name, f in fields]


def env_example():
    parts = [ENV_INTRO]
    for title, variables in groups():
        parts.append(f"\n# ---- {title} ----\n")
        for name, default, description in variables:
            comment = textwrap.fill(description, 100, initial_indent="# ", subsequent_indent="# ")
            parts.append(f"{comment}\n{'#' * bool(default)}{name}={default}\n")
    return "\n".join(parts).replace("\n\n\n", "\n\n")


def settings_page():
    parts = [PAGE_INTRO]
    for title, variables in groups():
        rows = [
            f"| `{name}` | {default and f'`{default}`'} | {description.replace('|', '&#124;')} |\n"
            for name, default, description in variables
        ]
        parts.append(
            f"## {title}\n\n| Setting | Default | Meaning |\n|---|---|---|\n{''.join(rows)}"
        )
    return "\n".join(parts)


def _shown(default):
    if isinstance(default, bool):
        return str(default).lower()
    if isinstance(default, tuple | list | frozenset):
        return ",".join(default)
    return "" if default is None else f"{default:g}" if isinstance(default, float) else str(default)


PAGES = {".env.example": env_example, "docs/settings.md": settings_page}

if __name__ == "__main__":
    for name, write in PAGES.items():
        (ROOT / name).write_text(write(), "utf-8")
