"""A Slack workspace on loopback, with the app installed as the shipped manifest describes it.

    async with fake_slack() as slack:
        al, general = slack.add_user("al"), slack.add_channel("general")
        ...  # Start the bot with `slack.env`.
        await slack.sockets.connected()
        root = await slack.say(al, general, f"<@{BOT_USER}> heat pumps")
        answers = slack.thread(general, root["ts"])

Faults: `api.failure_rate`, `api.faults[method]` (an error's name, `outage` or `lost_reply`),
`sockets.refresh()`, `sockets.retry_waits` and `redeliver`.
"""

import asyncio
import time
from contextlib import asynccontextmanager
from pathlib import Path

import yaml
from aiohttp import web

from tests.fakes.server import serve
from tests.fakes.slack.api import APP_TOKEN, BOT_TOKEN, Api
from tests.fakes.slack.sockets import ACK_SECONDS, Sockets
from tests.fakes.slack.world import BOT_USER, TEAM, World

MANIFEST = yaml.safe_load((Path(__file__).parents[3] / "docs/slack-manifest.yaml").read_text())


class FakeSlack(World):
    def __init__(self, minute_seconds, seed):
        super().__init__()
        self.api = Api(self, MANIFEST["oauth_config"]["scopes"]["bot"], minute_seconds, seed)
        self.sockets = Sockets()

    @property
    def env(self):
        return {
            "SLACK_BOT_TOKEN": BOT_TOKEN,
            "SLACK_APP_TOKEN": APP_TOKEN,
            "SLACK_BASE_URL": f"{self.url}/api/",
        }

    def write(self, user, channel, text, thread_ts=None, files=(), **fields):
        """Add a message without telling the bot. A file is (name, bytes) or a file object."""
        files = [file if isinstance(file, dict) else self.add_file(*file) for file in files]
        fields = {"subtype": "file_share" if files else None, **fields}
        return self.add_message(channel, user, thread_ts, text=text, files=files, **fields)

    def events(self, message):
        """The payloads that a message causes. A mention in a channel causes two."""
        direct = message["channel"].startswith("D")
        events = {"message.im" if direct else "message.channels": message}
        if f"<@{BOT_USER}>" in message.get("text", "") and not direct:
            events["app_mention"] = message | {"type": "app_mention"}
        return [
            {
                "type": "event_callback",
                "team_id": TEAM,
                "event_id": f"Ev{name}{message['ts']}",
                "event": event | {"channel_type": "im" if direct else "channel"},
            }
            for name, event in events.items()
            if name in MANIFEST["settings"]["event_subscriptions"]["bot_events"]
        ]

    async def say(self, *args, **kwargs):
        """Write a message, and return it once the bot has acknowledged its events."""
        message = self.write(*args, **kwargs)
        acks = await asyncio.gather(*map(self.sockets.deliver_event, self.events(message)))
        assert all(acks), "Slack gave up on an event"
        return message

    async def redeliver(self, message, retry=1):
        sends = (self.sockets.send_event(event, retry) for event in self.events(message))
        return all(await asyncio.gather(*sends))

    async def command(self, user, channel, command, text=""):
        """The acknowledgement's payload (None if it came too late), and the form that opened."""
        assert command in [known["command"] for known in MANIFEST["features"]["slash_commands"]]
        trigger = self.next_ts()
        self.api.triggers[trigger] = time.monotonic() + ACK_SECONDS
        payload = {
            "command": command,
            "text": text,
            "team_id": TEAM,
            "channel_id": channel,
            "user_id": user,
            "trigger_id": trigger,
            "response_url": f"{self.url}/respond/{channel}/{user}/{trigger}",
        }
        return await self.sockets.send("slash_commands", payload), self.api.views.get(trigger)

    async def submit(self, user, view, **answers):
        """Fill in a form, by block id."""
        values = {}
        for block in view["blocks"]:
            element, answer = block["element"], answers.pop(block["block_id"], None)
            assert answer or block["optional"]
            values[block["block_id"]] = {element["action_id"]: self._filled(element, answer)}
        assert not answers, "the form has no such fields"
        submitted = view | {"id": f"V{self.next_ts()}", "state": {"values": values}}
        return await self._interact("view_submission", user, view=submitted)

    async def press(self, user, message, label):
        [button] = [button for button in buttons_of(message) if button["text"]["text"] == label]
        container = {"type": "message", "message_ts": message["ts"]}
        container |= {key: message[key] for key in ["thread_ts"] if key in message}
        return await self._interact(
            "block_actions",
            user,
            channel={"id": message["channel"]},
            container=container,
            actions=[button | {"block_id": "b1", "action_ts": self.next_ts()}],
            **({} if "only_for" in message else {"message": message}),
        )

    async def _interact(self, kind, user, **fields):
        payload = {"type": kind, "team": {"id": TEAM}, "user": {"id": user}, **fields}
        return await self.sockets.send("interactive", payload | {"trigger_id": self.next_ts()})

    def _filled(self, element, answer):
        options = element.get("options", [])
        match element["type"]:
            case "file_input":
                return {"files": [self.add_file(*file) for file in answer or ()]}
            case "static_select":
                return {"selected_option": next((o for o in options if o["value"] == answer), None)}
            case "checkboxes":
                return {"selected_options": options if answer else []}
        return {"value": None if answer is None else str(answer)}


def text_of(message):
    """What a message shows: its blocks if it has any, or else its text."""
    markdown = [block["text"] for block in message.get("blocks", ()) if block["type"] == "markdown"]
    return "\n".join(markdown) or message.get("text", "")


def buttons_of(message):
    return [button for block in message.get("blocks", ()) for button in block.get("elements", ())]


@asynccontextmanager
async def fake_slack(minute_seconds=60, seed=0):
    """`minute_seconds` is the length of the rate limits' window; 0 lifts them."""

    async def sign_in_page(request):
        return web.Response(text="<html>Sign in to Slack</html>", content_type="text/html")

    slack = FakeSlack(minute_seconds, seed)
    app = web.Application(client_max_size=2**30)
    app.router.add_route("*", "/api/{method}", slack.api.call)
    app.router.add_get("/socket", slack.sockets.accept)
    app.router.add_get("/files/{id}", slack.api.download)
    app.router.add_get("/signin", sign_in_page)
    app.router.add_post("/upload/{id}", slack.api.upload)
    app.router.add_post("/respond/{channel}/{user}/{trigger}", slack.api.respond)
    async with serve(app) as slack.url:
        yield slack
