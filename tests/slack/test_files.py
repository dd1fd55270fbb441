import pytest
from aiohttp import web

from agent.messages import Outcome, Upload
from agent.store import files
from bot.slack.files import is_file_host
from tests.fakes.server import serve

PDF = ("lease.pdf", b"%PDF-1.7")


@pytest.mark.parametrize(
    ("url", "trusted"),
    [
        ("https://files.slack.com/files-pri/T1-F1/download/a.pdf", True),
        ("http://files.slack.com/a.pdf", False),
        ("https://files.slack.com:8443/a.pdf", False),
        ("https://files.slack.com.a.example/a.pdf", False),
        ("https://files.slack.com@a.example/a.pdf", False),
        ("https://a.example/files.slack.com", False),
        ("http://[", False),
    ],
)
def test_what_counts_as_slacks_file_host(url, trusted):
    assert is_file_host(url, "https://slack.com/api/") is trusted


async def test_the_token_reaches_no_other_host_even_through_a_redirect(chat):
    tokens = []

    async def note(request):
        tokens.append(request.headers.get("Authorization"))
        return web.Response(body=b"%PDF-")

    app = web.Application()
    app.router.add_get("/", note)
    async with serve(app) as elsewhere:
        linked = chat.slack.add_file("linked.pdf", b"", url_private_download=elsewhere)
        moved = chat.slack.add_file("moved.pdf", b"", moved_to=elsewhere)
        await chat.mention("compare", [linked, moved])

    [request] = chat.inbox.requests
    assert tokens == [None]
    assert [file.name for file in request.files] == ["moved.pdf"]
    assert request.problems == ("linked.pdf is kept outside Slack. Upload the file itself.",)


async def test_the_sign_in_page_is_not_taken_for_the_file(chat):
    await chat.mention("read", [("page.html", b"<html>A saved page</html>")])
    chat.slack.api.scopes.remove("files:read")
    await chat.mention("read", [PDF])

    saved_page, signed_out = chat.inbox.requests
    assert len(saved_page.files) == 1
    assert not signed_out.files and "files:read" in signed_out.problems[0]


async def test_a_file_from_a_shared_channel_is_looked_up(chat):
    stub = {"id": chat.slack.add_file(*PDF)["id"], "file_access": "check_file_info"}
    await chat.mention("read", [stub])

    assert [file.name for file in chat.inbox.requests[0].files] == ["lease.pdf"]


async def test_a_file_that_will_not_download_is_named(chat, monkeypatch):
    monkeypatch.setattr("bot.chat.patience.PLATFORM_WAITS_SECONDS", [0])
    chat.slack.api.faults["download"] += ["outage"] * 2
    await chat.mention("read", [PDF, ("notes.txt", b"notes")])

    [request] = chat.inbox.requests
    assert request.problems == ("lease.pdf could not be downloaded from Slack. Attach it again.",)
    assert [file.name for file in request.files] == ["notes.txt"]


async def test_where_uploads_are_off_the_file_is_named(chat, db):
    chat.slack.api.faults["files.getUploadURLExternal"].append("file_uploads_disabled")
    report = Upload(file=await files.save(db, "someone", "report.md", b"# Report"))
    chat.inbox.answer = Outcome(message="Done.", uploads=(report,))
    thread = await chat.mention("heat pumps")
    await chat.idle()

    done, note = chat.texts(thread)
    assert done == "Done." and note.startswith("Slack would not take report.md.")


async def test_a_forwarded_message_is_read_and_a_links_preview_is_not(chat):
    forwarded = {"is_share": True, "text": "the lease", "files": [chat.slack.add_file(*PDF)]}
    preview = {"text": "Buy now", "from_url": "https://a.example"}
    channel, _ = chat.direct("al")
    await chat.slack.say("UAL", channel, "summarise", attachments=[forwarded, preview])

    [request] = chat.inbox.requests
    assert request.text == "summarise\nthe lease"
    assert [file.name for file in request.files] == ["lease.pdf"]
