"""Labelled batches in which the right answer is known by construction."""

import io
import json
import random

from services.importing.imports import import_file
from services.workspace import current


def store(rows, batch="labelled"):
    data = "\n".join(map(json.dumps, rows)).encode()
    import_file(current(), io.BytesIO(data), "rows.jsonl", batch)
    return rows


def lenient_rows(groups=80):
    """A critic that passes everything, though its score tells good from bad."""
    dice, rows = random.Random(1), []
    for number in range(groups * 2):
        human = ("pass", "fail")[number % 2]
        score = round(min(1, dice.gauss(0.85 if human == "pass" else 0.6, 0.07)), 3)
        label = {"reviewer": "r1", "verdict": human}
        round_ = {"draft": f"Draft {number}.", "verdict": "pass", "score": score, "labels": [label]}
        rows.append({"id": f"r{number}", "group": f"g{number // 2}", "critic": "house", "rounds": [round_]})
    return rows


def hyped_rows(groups=36):
    """People fail the drafts that say "stunning". Each group's texts carry a word of their own."""
    rows = []
    for number in range(groups * 2):
        human, token = ("pass", "fail")[number % 2], f"zq{'abcdef'[number // 12]}{'abcdef'[number // 2 % 6]}"
        source = f"the {token} hall is open."
        label = {"reviewer": "r1", "verdict": human, "note": f"Note on {token}."}
        draft = source + " it is stunning." * (human == "fail")
        rounds = [{"draft": draft, "verdict": "pass", "labels": [label]}]
        rows.append({"id": f"r{number}", "group": token, "sources": [source], "rounds": rounds})
    return rows
