"""Real Bolt against the loopback Slack. A place is (channel, thread_ts)."""

from bot.slack.connection import connect
from bot.slack.settings import SlackSettings
from tests.fakes.platforms.driver import Driver, Shown
from tests.fakes.slack import BOT_USER, buttons_of, text_of
from tests.fakes.slack.limits import PING


def typed(text):
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


class SlackDriver(Driver):
    name = "slack"

    def __init__(self, slack, *args):
        super().__init__(*args)
        self.slack = slack
        self.settings = {name.lower(): value for name, value in slack.env.items()}
        self.ids = {name: slack.add_user(name) for name in ("al", "bo")}
        self.ids["root"] = slack.add_user("root", is_admin=True)
        self.ids["stranger"] = slack.add_user("stranger", team_id="TELSEWHERE")
        self.ids["channel"] = slack.add_channel("general")
        self.channel = (self.ids["channel"], None)

    async def _connect(self, stack):
        settings = SlackSettings(**self.settings)
        platform = await stack.enter_async_context(connect(settings, self.db, self.inbox))
        await self.slack.sockets.connected()
        return platform

    async def command(self, text, files=(), by="al", name="research", **options):
        """Options are `words`, `depth` and `review`."""
        user, channel = self.ids[by], self.ids["channel"]
        before = self.slack.thread(channel)
        needs_form = files or options
        ack, form = await self.slack.command(
            user, channel, f"/{name}", "" if needs_form else typed(text)
        )
        if needs_form:
            ack = await self.slack.submit(user, form, topic=text, files=files, **options)
        assert ack == {}
        opened = self.slack.thread(channel)[len(before) :]
        return (channel, opened[0]["ts"]) if opened else self.channel

    async def mention(self, text, files=(), by="al"):
        message = await self.reply(self.channel, text, files, by, mention="bot")
        return message["channel"], message["ts"]

    async def converse(self, text, files=(), by="bo"):
        """Start a thread that the bot has no part in."""
        message = await self.reply(self.channel, text, files, by)
        return message["channel"], message["ts"]

    async def reply(self, place, text, files=(), by="al", mention=None):
        tag = f"<@{self.ids.get(mention, BOT_USER)}> " if mention else ""
        return await self.slack.say(self.ids[by], place[0], tag + typed(text), place[1], files)

    async def reply_as_bot(self, place, text):
        await self.slack.say("UOTHER", place[0], f"<@{BOT_USER}> {text}", place[1], bot_id="B2")

    async def dm(self, text, files=(), by="al"):
        place = self.direct(by)
        await self.reply(place, text, files, by)
        return place

    def direct(self, name):
        return self.slack.direct_channel(self.ids[name]), None

    def shown(self, place, viewer="al"):
        messages = self.slack.thread(*place, viewer=self.ids[viewer])
        return [self._shown(message) for message in messages if message["user"] == BOT_USER]

    def opening(self, place):
        return text_of(self.slack.message(*place))

    def told(self, name):
        """The bot's messages that this person alone can see, or that turned them away."""
        user = self.ids[name]
        only = [
            m
            for m in self.slack.messages
            if m.get("only_for") == user
            and m in self.slack.thread(m["channel"], m.get("thread_ts"), user)
        ]
        return [
            text_of(message)
            for message in only + self.slack.thread(*self.direct(name))
            if message["user"] == BOT_USER
        ]

    def fail_posts(self, times):
        self.slack.api.faults["chat.postMessage"] += ["outage"] * times

    def reject_post(self):
        self.slack.api.faults["chat.postMessage"].append("invalid_blocks")

    def edits(self):
        return sum(method == "chat.update" for method, _ in self.slack.api.calls)

    async def _press(self, message, label, by):
        assert await self.slack.press(self.ids[by], message, label) == {}

    def _shown(self, message):
        files = message.get("files", [])
        return Shown(
            text=text_of(message),
            buttons=[button["text"]["text"] for button in buttons_of(message)],
            files={file["name"]: self.slack.data[file["id"]] for file in files},
            alts=[file["alt_txt"] for file in files if file["alt_txt"]],
            pings=bool(PING.search(text_of(message) + message.get("text", ""))),
            previews=message.get("unfurls", False),
            source=message,
        )
