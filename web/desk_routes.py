from pathlib import Path

from starlette.routing import BaseRoute


def routes(assets: Path) -> list[BaseRoute]:
    return []
