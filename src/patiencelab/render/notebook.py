"""Show games, laws and results in Jupyter."""

import dataclasses

from markupsafe import Markup


def display_html(obj: object) -> str:
    """Return a fragment of HTML that describes a game, a law or a result."""
    fields = dataclasses.fields(obj) if dataclasses.is_dataclass(obj) else ()
    row = Markup("<tr><th>{}</th><td>{}</td></tr>")
    rows = (row.format(field.name, str(getattr(obj, field.name))[:200]) for field in fields)
    return str(Markup("<table>{}</table>").format(Markup().join(rows)))
