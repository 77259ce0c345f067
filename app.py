"""Sets up the web app's navigation, routes and middleware. `streamlit run app.py` starts it."""

from pathlib import Path

import streamlit as st
from starlette.middleware import Middleware

from components.common.damage import damage_banner
from components.common.escaping import catch_errors, escape_markdown
from components.common.identity import browser_script
from services.access import acting
from services.maintenance import damage
from services.workspace import current
from web import api, desk_routes, identity, onboarding_views, sign_in_pages, warm_up
from web.auth import AuthMiddleware
from web.origin_check import OriginMiddleware
from web.preloading import PreloadMiddleware

ROOT = Path(__file__).parent
PAGES = (
    ("overview", "Overview", "monitoring", ""),
    ("review", "Desk", "rate_review", "Review"),
    ("runs", "Runs", "list", "Review"),
    ("labelling", "Labelling", "fact_check", "Review"),
    ("critic", "Critic", "balance", "Improve"),
    ("rubrics", "Rubrics", "rule", "Improve"),
    ("experiments", "Experiments", "science", "Improve"),
    ("new_run", "New run", "play_arrow", "Set up"),
    ("data", "Data", "swap_vert", "Set up"),
    ("settings", "Settings", "settings", "Set up"),
)
"""Each page's script and address, title, icon and group."""


def group_pages() -> dict[str, list[st.Page]]:
    groups: dict[str, list[st.Page]] = {}
    for script, title, icon, group in PAGES:
        page = st.Page(f"pages/{script}.py", title=title, icon=f":material/{icon}:", default=not group)
        groups.setdefault(group, []).append(page)
    name = identity.name() or "You"
    title = "Account" if acting.is_sign_in_enforced() else "Your name"
    account = st.Page("pages/account.py", title=title, icon=":material/account_circle:")
    # The word joiner keeps a person called Review out of that group.
    return groups | {escape_markdown(name if len(name) <= 14 else f"{name[:13]}…") + "\u2060": [account]}


def main() -> None:
    st.set_page_config(page_title="Redraft", page_icon=str(ROOT / "components/icon.svg"), layout="wide")
    st.logo(str(ROOT / "components/logo.svg"), size="large")
    with catch_errors():
        identity.take_linked_name()
        page = st.navigation(group_pages(), position="top")
        browser_script(identity.cookies(), acting.is_sign_in_enforced())
        current().batches()  # Read the batches first, since damage is only noticed on a read.
        with damage_banner(lambda: damage.describe_known_damage(current())):
            onboarding_views.show_tour_step(current())
            page.run()


# A callable, not a script: beside a pages/ folder, a cold deep link would skip a script entry.
app = st.App(
    main,
    routes=[*desk_routes.routes(ROOT / "components/desk"), *api.routes(), sign_in_pages.SIGNED_IN_ROUTE],
    middleware=[Middleware(OriginMiddleware), Middleware(AuthMiddleware), Middleware(PreloadMiddleware)],
    lifespan=warm_up.lifespan,
)
identity.configure_sign_in()
