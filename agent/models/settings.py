"""Which providers are set up, and which models the operator wants."""

from pathlib import Path
from typing import Annotated
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field, SecretStr

from agent.models.request import Effort
from agent.settings import EnvSettings


def _key(key: SecretStr) -> SecretStr | None:
    value = key.get_secret_value().strip()
    if not (value.isascii() and value.isprintable()):
        raise ValueError("it holds a character that no key has, so copy the key again")
    return SecretStr(value) if value else None


def _url(url: str) -> str:
    parts = urlsplit(url.strip())
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        raise ValueError("it must be an address that starts with http:// or https://")
    return parts.geturl().rstrip("/")


def _ollama_host(host: str) -> str:
    """Read the forms that Ollama itself takes: `host`, `host:port`, `:port` or a URL."""
    host = host.strip()
    if "://" not in host:
        name, slash, path = ("127.0.0.1" + host if host.startswith(":") else host).partition("/")
        port = "" if urlsplit(f"//{name}").port else ":11434"
        host = f"http://{name}{port}{slash}{path}"
    return _url(host.replace("//0.0.0.0", "//127.0.0.1")).removesuffix("/v1")


Key = Annotated[SecretStr, AfterValidator(_key)]
Url = Annotated[str, AfterValidator(_url)]
Host = Annotated[str, AfterValidator(_ollama_host)]


class ModelSettings(EnvSettings):
    """Language models. With none of these set, Footnote quotes its sources instead of writing."""

    openai_api_key: Key | None = Field(None, description="Key for OpenAI, the first choice.")
    google_api_key: Key | None = Field(None, description="Key for Gemini, the second choice.")
    groq_api_key: Key | None = Field(None, description="Key for Groq, the third choice.")
    anthropic_api_key: Key | None = Field(None, description="Key for Anthropic, the fourth choice.")
    ollama_host: Host | None = Field(
        None, description="Address of an Ollama server, such as 127.0.0.1:11434; the last choice."
    )

    openai_base_url: Url = Field(
        "https://api.openai.com/v1",
        description="OpenAI's address, or that of any compatible server, with its /v1.",
    )
    google_base_url: Url = Field(
        "https://generativelanguage.googleapis.com", description="Gemini's address."
    )
    groq_base_url: Url = Field("https://api.groq.com", description="Groq's address.")
    anthropic_base_url: Url = Field("https://api.anthropic.com", description="Anthropic's address.")
    ollama_base_url: Host | None = Field(None, description="Used in place of OLLAMA_HOST.")

    footnote_model: str = Field(
        "",
        description="The model for every role, as provider:model or just provider. "
        "Separate several with commas, in the order in which to try them.",
    )
    footnote_model_planner: str = Field("", description="The model that plans reports.")
    footnote_model_grader: str = Field("", description="The model that routes and grades.")
    footnote_model_writer: str = Field("", description="The model that writes.")
    footnote_model_critic: str = Field("", description="The model that checks sentences.")
    footnote_model_coder: str = Field("", description="The model that writes code.")

    footnote_effort_planner: Effort | None = Field(
        None, description="Effort for planning: none, minimal, low, medium, high, xhigh or max."
    )
    footnote_effort_grader: Effort | None = Field(None, description="Effort for grading.")
    footnote_effort_writer: Effort | None = Field(None, description="Effort for writing.")
    footnote_effort_critic: Effort | None = Field(None, description="Effort for checking.")
    footnote_effort_coder: Effort | None = Field(None, description="Effort for writing code.")

    footnote_model_timeout: float | None = Field(
        None,
        gt=0,
        description="Seconds that one model request may take: by default 120, or 900 when local.",
    )
    footnote_models_file: Path | None = Field(
        None, description="A TOML file that overrides model ids, prices, contexts and quotas."
    )
