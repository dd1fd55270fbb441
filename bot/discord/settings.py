"""Discord's token and allow-lists."""

from typing import Annotated

from pydantic import Field, HttpUrl, SecretStr

from agent.settings import EnvSettings, comma_list
from bot.chat.access import Access
from bot.chat.pasted import BARE_TOKEN, ids_like

Ids = Annotated[str, ids_like("[0-9]+", "123456789012345678")]


class DiscordSettings(EnvSettings):
    """Discord"""

    discord_token: Annotated[SecretStr | None, BARE_TOKEN] = Field(
        default=None, description="The bot's token, from the Bot page of the developer portal."
    )
    discord_base_url: HttpUrl = Field(
        default=HttpUrl("https://discord.com/api/v10"), description="Where Discord's API is."
    )
    discord_allowed_servers: Ids = Field(
        default="",
        description="Ids of the servers whose members are let in. With none, nobody is.",
    )
    discord_allowed_channels: Ids = Field(
        default="",
        description="Ids of the only channels to work in, with dm for direct messages.",
    )
    discord_allowed_roles: Ids = Field(
        default="", description="Ids of the only roles to work for, besides the allowed users."
    )
    discord_allowed_users: Ids = Field(
        default="", description="Ids of the only members to work for, besides the allowed roles."
    )
    discord_admins: Ids = Field(
        default="",
        description="Ids of Footnote's administrators, besides those who can manage the server.",
    )
    discord_data_channels: Ids = Field(
        default="",
        description="Ids of the only channels that may read the data folder, with dm for direct "
        "messages.",
    )

    @property
    def wanted(self) -> bool:
        return bool(self.discord_token)

    @property
    def api_url(self) -> str:
        url = str(self.discord_base_url).rstrip("/")
        return f"{url}/api/v10" if self.discord_base_url.path == "/" else url

    @property
    def access(self) -> Access:
        return Access(
            prefix="DISCORD",
            home_noun="server",
            homes=comma_list(self.discord_allowed_servers),
            channels=comma_list(self.discord_allowed_channels),
            users=comma_list(self.discord_allowed_users),
            roles=comma_list(self.discord_allowed_roles),
            admins=comma_list(self.discord_admins),
            data_channels=comma_list(self.discord_data_channels),
        )
