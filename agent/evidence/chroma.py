"""Vectors in Chroma, under hashes: it holds no text and no file name. Every call here blocks."""

import hashlib
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from agent.errors import FootnoteError
from agent.evidence.indexed import Vectors

if TYPE_CHECKING:
    from chromadb.api import ClientAPI

PREFIX = "footnote-"
RECORDS_PER_CALL = 500  # Chroma refuses more than 5,461.
TIMEOUT_SECONDS = 10
# Searches score the loaded vectors exactly: 6 ms for 40,000, where a query filtered by file takes
# 200 ms. So Chroma's approximate index is kept cheap to build.
INDEX: Any = {"hnsw": {"space": "ip", "ef_construction": 16, "max_neighbors": 8}}


def key(digest: str, text: str) -> str:
    """A passage's record. It follows the text, so a better reader redoes only what it changed."""
    return hashlib.sha256(f"{digest}{text}".encode()).hexdigest()[:32]


def import_client() -> None:
    """Import Chroma without letting it read `.env`, which it would refuse unless it is UTF-8."""
    from pydantic_settings import DotEnvSettingsSource

    source: Any = DotEnvSettingsSource
    original, source._read_env_files = source._read_env_files, lambda _: {}
    try:
        from chromadb.config import Settings

        Settings.model_config["env_file"] = None
    finally:
        source._read_env_files = original


class VectorStore:
    """One collection a model, in a folder or on a server. Call `import_client` first."""

    def __init__(self, place: Path | str) -> None:
        try:
            self._client = _embedded(place) if isinstance(place, Path) else _remote(place)
        except BaseException as error:  # A damaged folder makes Chroma's Rust core panic.
            advice = (
                f"Delete {place}: it is rebuilt by itself."
                if isinstance(place, Path)
                else "Check CHROMA_URL, and that the server is running."
            )
            raise FootnoteError(
                f"Chroma could not be opened ({type(error).__name__}). {advice}"
            ) from error

    def load(self, model: str, digest: str, offset: int) -> dict[str, Vectors]:
        """One call's worth of a file's vectors by key; empty past the last."""
        found = self._collection(model).get(
            where={"digest": digest}, include=["embeddings"], limit=RECORDS_PER_CALL, offset=offset
        )
        return dict(zip(found["ids"], np.asarray(found["embeddings"], np.float32), strict=True))

    def digests(self, model: str, offset: int) -> list[str]:
        """The file of each record, one call's worth; empty past the last."""
        found = self._collection(model).get(
            include=["metadatas"], limit=RECORDS_PER_CALL, offset=offset
        )
        return [record["digest"] for record in found["metadatas"]]

    def save(self, model: str, digest: str, vectors: Mapping[str, Vectors]) -> None:
        self._collection(model).upsert(
            list(vectors), list(vectors.values()), metadatas=[{"digest": digest}] * len(vectors)
        )

    def discard(self, model: str, keys: Collection[str]) -> None:
        ids = list(keys)
        for start in range(0, len(ids), RECORDS_PER_CALL):
            self._collection(model).delete(ids[start : start + RECORDS_PER_CALL])

    def forget(self, digest: str) -> None:
        """Delete a file's vectors, also those of models that were in use before."""
        for collection in self._client.list_collections():
            if collection.name.startswith(PREFIX):
                collection.delete(where={"digest": digest})

    def close(self) -> None:
        self._client.close()  # type: ignore[attr-defined]

    def _collection(self, model: str) -> Any:
        # Asked for each time, in case a server has lost it. The default embedder must stay out.
        return self._client.get_or_create_collection(
            PREFIX + model, embedding_function=None, configuration=INDEX
        )


def _embedded(folder: Path) -> "ClientAPI":
    import chromadb
    from chromadb.config import Settings

    return chromadb.PersistentClient(folder, Settings(anonymized_telemetry=False))


def _remote(url: str) -> "ClientAPI":
    import chromadb
    import httpx
    from chromadb.config import Settings

    # Chroma's client has no timeout: see first that the server answers, and then give it one.
    httpx.get(f"{url}/api/v2/heartbeat", timeout=TIMEOUT_SECONDS).raise_for_status()
    client = chromadb.HttpClient(url, settings=Settings(anonymized_telemetry=False))
    client._server._session.timeout = TIMEOUT_SECONDS  # type: ignore[attr-defined]
    return client
