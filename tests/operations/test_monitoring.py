from pathlib import Path
from types import SimpleNamespace

import httpx
import pytest
from prometheus_client.parser import text_string_to_metric_families
from sqlalchemy import select

from agent.messages import Outcome
from agent.settings import SettingsError
from agent.store import claims, tables, turns
from bot.operations.monitoring import open_monitoring
from bot.service import open_service
from tests.fakes.brain import Brain
from tests.fakes.models import Fault, fake_models
from tests.fakes.pages import PAGES, TOPIC
from tests.fakes.waiting import until
from tests.fakes.web import fake_web
from tests.turns.support import outcome_of, say


async def get(port, path):
    async with httpx.AsyncClient(timeout=30) as client:
        return await client.get(f"http://127.0.0.1:{port}{path}")


async def figures(port):
    """A function that sums the samples of one name that have the given labels."""
    families = text_string_to_metric_families((await get(port, "/metrics")).text)
    samples = [sample for family in families for sample in family.samples]
    return lambda name, **labels: sum(
        sample.value
        for sample in samples
        if sample.name == f"footnote_{name}" and sample.labels.items() >= labels.items()
    )


def courier(healthy):
    return SimpleNamespace(platform=SimpleNamespace(name="slack"), healthy=healthy)


async def test_a_worker_reads_the_data_folder_at_start_and_counts_its_work(db, monkeypatch):
    brain = Brain(["Costs"])
    Path("data").mkdir()
    Path("data/dogs.txt").write_text("The dog sleeps.")
    async with fake_models(brain) as models, fake_web(PAGES) as web:
        own = {"FOOTNOTE_SOURCES": "tavily", "FOOTNOTE_EMBEDDER": "off"}
        for name, value in (models.env() | web.env | own).items():
            monkeypatch.setenv(name, value)
        async with open_service(chat=False, jobs=True) as service:
            await until(lambda: db.run(select(tables.readings)))
            before = await figures(service.metrics_port)
            usage = (await outcome_of(db, await say(db, TOPIC, inbox=service.inbox))).usage
            middle = await figures(service.metrics_port)
            brain.on["Picks"] = brain.on["Search"] = lambda call: Fault("no_credit")
            web.fail_with = 401
            await outcome_of(db, await say(db, "dogs asleep", thread="u", inbox=service.inbox))
            after = await figures(service.metrics_port)

    def grown(name, since=before, to=middle, **labels):
        return to(name, **labels) - since(name, **labels)

    assert grown("turn_seconds_count", status="done") == 1
    assert grown("model_seconds_count", provider="openai") == usage.calls > 0
    assert grown("model_tokens_total", provider="openai") == usage.tokens
    assert grown("model_cost_usd_total") == pytest.approx(usage.usd)
    assert grown("source_calls_total", source="Tavily") == usage.searches > 0
    assert grown("source_errors_total") == grown("model_errors_total") == 0
    assert grown("source_errors_total", middle, after, source="Tavily") > 0
    assert grown("model_errors_total", middle, after, provider="openai", kind="credit") > 0


async def test_the_backlog_is_counted(either_db):
    ids = [await say(either_db, "help", thread) for thread in "abbcc"]
    await turns.finish(
        either_db, (await turns.get(either_db, ids[0])).request, None, Outcome(message="")
    )
    await claims.take(either_db, "b", "claim")
    async with open_monitoring(either_db, [courier(True)]) as port:
        now = await figures(port)
    assert (now("turns", state="queued"), now("turns", state="running")) == (3, 1)
    assert now("unposted_answers", platform="slack") == 1
    assert now("longest_wait_seconds") > 0


async def test_health_follows_the_platforms(db):
    async with open_monitoring(db, [slack := courier(True)]) as port:
        assert (await get(port, "/health")).status_code == 200
        slack.healthy = False
        answer = await get(port, "/health")
    assert (answer.status_code, answer.json()) == (503, {"database": True, "slack": False})


@pytest.mark.services
@pytest.mark.parametrize("either_store", ["postgres"], indirect=True)
async def test_health_follows_the_database(either_db, postgres_server):
    async with open_monitoring(either_db, []) as port:
        postgres_server.stop()
        try:
            assert (await get(port, "/health")).status_code == 503
            assert 'footnote_healthy{part="database"} 0' in (await get(port, "/metrics")).text
        finally:
            postgres_server.start()
        assert (await get(port, "/health")).status_code == 200


async def test_processes_on_one_machine_each_find_a_port(db, monkeypatch):
    async with open_monitoring(db, []) as first:
        monkeypatch.setenv("FOOTNOTE_METRICS_PORT", str(first))
        async with open_monitoring(db, []) as second:
            assert second > first and (await get(second, "/health")).status_code == 200


async def test_a_wrong_interface_is_named(db, monkeypatch):
    monkeypatch.setenv("FOOTNOTE_METRICS_HOST", "no such name")
    with pytest.raises(SettingsError, match="FOOTNOTE_METRICS_HOST"):
        async with open_monitoring(db, []):
            pass
