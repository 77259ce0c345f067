"""Questions with known answers, and a server whose writer gets every second one wrong at first."""

import json

from tests.stub_server import play_roles


def rows(count=12, drafts=False):
    return [
        {
            "id": f"q{n}",
            "group": f"notice-{n}",
            "task": f"What does ticket {n} cost?",
            "sources": [f"A ticket costs £{20 + n}."],
            "meta": {"reference": f"£{20 + n}", "tags": ["odd" if n % 2 else "even"], "note": "hidden-note"},
        }
        | ({"draft": f"A ticket costs £{99 if n % 2 else 20 + n}."} if drafts else {})
        for n in range(count)
    ]


def write(path, tasks):
    path.write_text("\n".join(map(json.dumps, tasks)), encoding="utf-8")
    return path


def improving(seen):
    return seen.messages[0].content.startswith("Improve this")


def play(seen):
    if improving(seen):
        return f"{seen.section('draft')} Thank you."
    if seen.role == "writer":
        odd = int(seen.section("task").split()[3]) % 2
        careless = odd and seen.body["model"] != "big" and "temperature" not in seen.body
        return "A ticket costs £99." if careless else seen.section("source 1")
    return seen.section("source 1") if seen.role == "reviser" else play_roles(seen)
