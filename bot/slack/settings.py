"""Slack's tokens and allow-lists."""

from typing import Annotated

from pydantic import Field, HttpUrl, SecretStr

from agent.settings import EnvSettings, comma_list
from bot.chat.access import Access
from bot.chat.pasted import BARE_TOKEN, ids_like

Ids = Annotated[str, ids_like("[A-Z0-9]+", "C0123ABCD")]


class SlackSettings(EnvSettings):
    """Slack"""

    slack_bot_token: Annotated[SecretStr | None, BARE_TOKEN] = Field(
        default=None, description="The app's Bot User OAuth Token, which starts with xoxb-."
    )
    slack_app_token: Annotated[SecretStr | None, BARE_TOKEN] = Field(
        default=None,
        description="An app-level token with connections:write, which starts with xapp-.",
    )
    slack_base_url: HttpUrl = Field(
        default=HttpUrl("https://slack.com/api/"), description="Where Slack's Web API is."
    )
    slack_allowed_workspaces: Ids = Field(
        default="",
        description="Ids of further workspaces whose members are let in, as in shared channels.",
    )
    slack_allowed_channels: Ids = Field(
        default="",
        description="Ids of the only channels to work in, with dm for direct messages.",
    )
    slack_allowed_users: Ids = Field(default="", description="Ids of the only members to work for.")
    slack_allowed_guests: Ids = Field(
        default="", description="Ids of guests and outside people who are let in."
    )
    slack_admins: Ids = Field(
        default="", description="Ids of Footnote's administrators, besides the workspace's own."
    )
    slack_data_channels: Ids = Field(
        default="",
        description="Ids of the only channels that may read the data folder, with dm for direct "
        "messages.",
    )

    @property
    def wanted(self) -> bool:
        return bool(self.slack_bot_token or self.slack_app_token)

    @property
    def api_url(self) -> str:
        url = str(self.slack_base_url).rstrip("/")
        return f"{url}/api/" if self.slack_base_url.path == "/" else f"{url}/"

    def access(self, installing_workspace: str) -> Access:
        return Access(
            prefix="SLACK",
            home_noun="workspace",
            homes=[installing_workspace, *comma_list(self.slack_allowed_workspaces)],
            channels=comma_list(self.slack_allowed_channels),
            users=comma_list(self.slack_allowed_users),
            guests=comma_list(self.slack_allowed_guests),
            admins=comma_list(self.slack_admins),
            data_channels=comma_list(self.slack_data_channels),
        )
