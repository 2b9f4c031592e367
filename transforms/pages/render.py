"""Fills in the templates. Every value is escaped, and a page holds all that it needs."""

import base64
import hashlib
from functools import cache
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup


def render(template: str, **values: object) -> str:
    """Gives the page of a file in `templates/`."""
    return _environment().get_template(template).render(values)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("transforms.pages"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )
    environment.globals |= {"asset": _asset, "digest": _digest}
    environment.filters["thousands"] = "{:,}".format
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    return environment


@cache
def _asset(name: str) -> Markup:
    """One of our own stylesheets or scripts, to be set into a page as it is."""
    return Markup((files("transforms.pages") / "templates" / name).read_text("utf-8"))


@cache
def _digest(name: str) -> str:
    """Names a script to the browser, which then runs no other."""
    return base64.b64encode(hashlib.sha256(_asset(name).encode()).digest()).decode()
