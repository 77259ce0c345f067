"""A 1,300-word article with four errors of fact and eight of style, and a model that does as it is asked."""

import json
import re
from pathlib import Path

from tests.stub_server import finding, report

FOLDER = Path(__file__).parents[1] / "inputs" / "article"
SOURCE_FILES = [FOLDER / f"{name}.txt" for name in ("report", "grant", "costs")]
ARTICLE, *SOURCES = (each.read_text(encoding="utf-8") for each in (FOLDER / "article.md", *SOURCE_FILES))
FIGURES = {"31%": "21%", "£620": "£480", "31 March 2029": "31 March 2028"}
FAULTS = {
    "No home in the trial lost heating": "Eleven homes lost heating for more than a day",
    "In this guide, we'll delve into": "Here are",
    "Key takeaways": "Bills fell, and a grant helps",
    "such a game-changer": "such a help",
    "by e-mail": "by email",
    "Dr Amara": "Amara",
    "The bottom line": "A sound choice for most homes",
    "?ref=2026": "",
    "The table below": "The table",
}


def with_all(text, changes):
    for old, new in changes.items():
        text = text.replace(old, new)
    return text


def obedient(seen, by_edits=True):
    """Reports the faults that are left, with a score that hardly moves, and mends those that it is given."""
    draft = seen.section("draft")
    if seen.role == "critic":
        left = [quote for quote in FAULTS if quote in draft]
        found = (
            finding(each, "support" if "lost" in each else "coverage", problem=f"Avoid {each}")
            for each in left
        )
        return report(*found, score=0.9 - 0.001 * len(left))
    quotes = re.findall(r"^ +Quote: (.+)$", seen.section("findings"), re.MULTILINE)
    changes = {quote: (FAULTS | FIGURES)[quote] for quote in quotes}
    edits = json.dumps({"edits": [{"old": old, "new": new} for old, new in changes.items()]})
    return edits if by_edits else with_all(draft, changes)
