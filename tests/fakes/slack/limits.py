"""What Slack refuses in a message or a form."""

import re

from tests.fakes.slack.world import Refusal

CALLS_PER_MINUTE = {
    "chat.postMessage": 60,  # In each channel.
    "chat.update": 50,
    "chat.delete": 50,
    "conversations.replies": 50,
    "conversations.history": 50,
    "conversations.open": 50,
    "chat.postEphemeral": 100,
    "views.open": 100,
    "users.info": 100,
    "files.getUploadURLExternal": 100,
    "files.completeUploadExternal": 100,
    "files.info": 100,
}
RESPONSES_PER_COMMAND = 5
PING = re.compile(r"<(@[UW]|!(channel|here|everyone|subteam))|(?<!\w)@(channel|here|everyone)\b")


def check_message(text, blocks, is_update=False):
    if not text and not blocks:
        raise Refusal("no_text")
    if is_update and len(text.encode()) > 4000:
        raise Refusal("msg_too_long")
    markdown = [block["text"] for block in blocks if block["type"] == "markdown"]
    if sum(map(len, markdown)) > 12_000 or len(text) + sum(map(len, markdown)) > 13_200:
        raise Refusal("msg_blocks_too_long")
    # Slack may turn each paragraph of a markdown block into a block of its own.
    outside_code = [re.sub(r"(?s)```.*?```", "code", part) for part in markdown]
    if len(blocks) + sum(part.count("\n\n") for part in outside_code) > 50 or "" in markdown:
        raise Refusal("invalid_blocks")
    for block in blocks:
        if block["type"] == "section" and len(block["text"]["text"]) > 3000:
            raise Refusal("invalid_blocks")
        if block["type"] == "actions":
            _check_buttons(block["elements"])


def check_view(view):
    fits = len(view["title"]["text"]) <= 24 and len(view.get("private_metadata", "")) <= 3000
    elements = [block["element"] for block in view["blocks"] if block["type"] == "input"]
    files_fit = all(1 <= element.get("max_files", 1) <= 10 for element in elements)
    if not (fits and files_fit) or (elements and "submit" not in view):
        raise Refusal("invalid_arguments")


def _check_buttons(buttons):
    ids = {button["action_id"] for button in buttons}
    labels_fit = all(0 < len(button["text"]["text"]) <= 75 for button in buttons)
    if not (labels_fit and 0 < len(ids) == len(buttons) <= 25 and max(map(len, ids)) <= 255):
        raise Refusal("invalid_blocks")
