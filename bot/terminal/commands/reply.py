from argparse import ArgumentParser, Namespace

from agent import wording
from agent.settings import StateSettings
from agent.store.database import open_database
from bot.terminal import options, threads
from bot.terminal.conversation import Conversation
from bot.terminal.errors import WrongCall


def configure(parser: ArgumentParser) -> None:
    options.add_thread(parser)
    parser.add_argument("text", nargs="*", metavar="TEXT", help="what you would say in chat")
    options.add_files(parser)
    options.add_no_web(parser)
    options.add_json(parser)


async def run(args: Namespace) -> int:
    text = options.joined(args.text)
    if not text and not args.files:
        raise WrongCall(f'The reply is empty. Try: {threads.command("reply", args.thread)} "help"')
    async with open_database(StateSettings.read()) as db:
        await threads.require(db, args.thread)
        command, text = wording.split_command(text)
        conversation = Conversation(db, args.thread, args.json)
        return await conversation.ask(text, args.files, command=command, web=args.web)
