"""A stand-in for a model's judgement: it answers each of Footnote's prompts from its text.

    async with fake_models(Brain()) as models: ...

It plans, keeps passages that share words with the need, writes by copying sentences from its
passages to the length asked for, and approves everything. Replace any answer by its schema's name:
`brain.on["Verdicts"] = lambda call: {...}`.
"""

import re

from agent.evidence.words import terms
from agent.text import count_words, split_sentences

FACETS = [
    *("Background", "Workings", "Figures", "Effects", "Limits", "People", "Places", "Causes"),
    *("Costs", "Timeline", "Debates", "Methods", "Examples", "Risks", "Alternatives", "Outlook"),
]
LIMITS = {"web": True, "language": "", "sites": [], "not_sites": [], "recent": "any"}


def field(call, name):
    found = re.findall(rf"^{name}: (.*)$", call.user, re.M)
    return found[-1] if found else ""


def grounds(call):
    """The numbered evidence of a prompt: {number: text}, without the line that names the source."""
    found = re.findall(r"^\[(\d+)\] (.*?)(?=\n\n|\n\[\d+\] |\Z)", call.user, re.M | re.S)
    return {int(n): text.partition("\n")[2] or text for n, text in found}


def citing(call, words):
    """The number of the first evidence that has these words."""
    return next(n for n, text in grounds(call).items() if words in text)


def listed(call):
    """The numbered sentences that give their kind: [(number, kind, cited numbers, text)]."""
    found = re.findall(r"^(\d+)\. \((\w+) ?((?:\[\d+\])*)\) (.*)$", call.user, re.M)
    return [(int(n), k, [*map(int, re.findall(r"\d+", c))], text) for n, k, c, text in found]


def line(text, *cite, kind="fact"):
    return {"cite": list(cite), "kind": kind, "text": text}


def text_of(*lines, type="paragraph", sums=(), gaps=()):
    return {"blocks": [{"type": type, "lines": list(lines)}], "sums": [*sums], "gaps": [*gaps]}


def edit(op, *sections, number=0, text="", replaces="", new_facts=False):
    return {
        "op": op,
        "sections": [*map(str, sections)],
        "number": number,
        "text": text,
        "replaces": replaces,
        "new_facts": new_facts,
    }


def decision(*edits, action="edit", text=""):
    return {"action": action, "edits": list(edits), "text": text}


def no_repair(call):
    return {"changes": [], "sums": []}


def reject(words):
    """A critic that faults the sentences with these words, and passes the others."""

    def critic(call):
        faults = [{"n": n, "why": "not stated"} for n, *_, text in listed(call) if words in text]
        return {"faults": faults, "sound": [n for n, *_, text in listed(call) if words not in text]}

    return critic


class Brain:
    def __init__(self, headings=None):
        self.headings = headings  # Of every plan; by default as many as the prompt allows.
        self.on = {}

    def __call__(self, call):
        reply = self.on.get(call.name, self.usual)(call)
        if not isinstance(reply, dict):
            return reply
        return {name: value for name, value in reply.items() if name in call.schema["properties"]}

    def usual(self, call):
        return getattr(self, f"_{call.name.lower()}")(call)

    def will_route(self, *edits, **rest):
        self.on["Decision"] = lambda call: decision(*edits, **rest)

    def _sections(self, call):
        most = int(re.search(r"at most (\d+) section", call.user)[1])
        topic = field(call, "Request")
        return [
            {
                "heading": heading,
                "scope": f"{heading} of the subject",
                "queries": [f"{heading} {topic}"],
            }
            for heading in self.headings or FACETS[:most]
        ]

    def _webplan(self, call):
        sections = [section | {"source": "web"} for section in self._sections(call)]
        return LIMITS | {"terms": [], "sections": sections}

    def _fileplan(self, call):
        whole = "summar" in field(call, "Request").lower()
        return {"whole": whole, "terms": [], "sections": self._sections(call)}

    def _scope(self, call):
        request = field(call, "Request")
        both = "web" in request.lower()
        return LIMITS | {"use": "both" if both else "files", "queries": [request] * both}

    def _search(self, call):
        return {"query": f"{field(call, 'Need')} {field(call, 'Report')}"}

    def _picks(self, call):
        need, topic = (set(terms(field(call, name))) for name in ("Need", "Report"))
        words = {n: set(terms(text)) for n, text in grounds(call).items()}
        on_topic = [n for n in words if words[n] & (need | topic)]
        relevant = [n for n in on_topic if words[n] & (need - topic)] if self.headings else []
        relevant = relevant or on_topic
        relevant.sort(key=lambda n: -len(words[n] & need))
        return {"relevant": relevant, "enough": bool(relevant)}

    def _text(self, call):
        words = int(re.findall(r"(?:about|at most) (\d+) words", call.user)[-1])
        present = [line(text, *cite, kind=kind) for _, kind, cite, text in listed(call)]
        need = set(terms(field(call, "Your part").partition(" (")[0] or call.user.splitlines()[-1]))
        offered = [
            line(sentence, n)
            for n, text in grounds(call).items()
            for sentence in split_sentences(text)
            if count_words(sentence) > 3 and all(sentence != old["text"] for old in present)
        ]
        offered.sort(key=lambda each: -len(need & set(terms(each["text"]))))
        if "Give the whole part anew" in call.user:
            offered = present
        lines = []
        for each in offered:
            if not lines or words > count_words(each["text"]) / 2:
                lines.append(each | {"kind": "key"} if not lines and not present else each)
                words -= count_words(each["text"])
        blocks = [
            {"type": "paragraph", "lines": lines[at : at + 5]} for at in range(0, len(lines), 5)
        ]
        return {"blocks": blocks, "sums": [], "gaps": []}

    def _verdicts(self, call):
        return {"faults": [], "sound": [n for n, *_ in listed(call)]}

    def _patch(self, call):
        """Puts a sentence of the evidence in the place of each one that failed or went stale."""
        failed = [int(n) for n in re.findall(r"^(\d+): ", call.user, re.M)]
        sentences = listed(call)
        spare = [
            line(sentence, n)
            for n, text in grounds(call).items()
            for sentence in split_sentences(text)
            if all(sentence != old for *_, old in sentences)
        ]
        stale = "have changed" in call.user
        targets = failed or [n for n, *_ in sentences][: None if stale else 1]
        return {
            "changes": [{"n": n} | new for n, new in zip(targets, spare, strict=False)],
            "sums": [],
        }

    def _finish(self, call):
        left = [line(text, n) for n, text in grounds(call).items()]
        if "summary" not in call.schema["properties"]:  # A part that is written on its own.
            left = left[len(left) // 3 * (1 + ("conclusion" in call.schema["properties"])) :]

        def take(pattern, size=count_words):
            found = re.search(pattern, call.user)
            room, lines = int(found[1]) if found else 0, []
            while left and room > (size(left[0]["text"]) / 2 if lines else 0):
                room -= size(left[0]["text"])
                lines.append(left.pop(0))
            return lines

        return {
            "title": field(call, "Request")[:60].capitalize(),
            "summary": take(r"summary of about (\d+)"),
            "key_facts": take(r"(\d+) key facts", lambda text: 1),
            "conclusion": take(r"conclusion of about (\d+)"),
        }

    def _findings(self, call):
        return {"repeats": [], "missing": "", "scope": ""}

    def _conflict(self, call):
        return {"contradicted_by": []}

    def _translation(self, call):
        return {
            "texts": [
                f"{text} (translated)" for text in re.findall(r"^\d+\. (.*)", call.user, re.M)
            ]
        }

    def _decision(self, call):
        message = field(call, "Message")
        if message.endswith("?"):
            return decision(action="answer", text=message)
        wanted = set(terms(message))
        outline = re.findall(r"^(\d+): (.*) \(\d+ words", call.user, re.M)
        named = [n for n, heading in outline if wanted & set(terms(heading))]
        if re.search("short|cut|短", message, re.I):
            return decision(edit("shorten", *named[:1] or ["all"], text=message))
        if named:
            return decision(edit("sentence", named[0], text=message))
        return decision(action="research")
