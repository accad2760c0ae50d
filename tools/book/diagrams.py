"""Draws Mermaid diagrams when the book is built, so that a page needs no script for them."""

import json
import re
from pathlib import Path

import mmdr

from . import BookError

# The labels are measured for a font of about this width.
_FONT = "Arial, Helvetica, Liberation Sans, sans-serif"
_CONFIG = {
    "theme": "base",
    "look": "classic",
    "layout": "dagre",
    "htmlLabels": False,
    "fontFamily": _FONT,
    "themeVariables": {
        "fontFamily": _FONT,
        "fontSize": "15px",
        "primaryColor": "#e8f1fb",
        "primaryBorderColor": "#5b84b1",
        "primaryTextColor": "#1a1c1e",
        "lineColor": "#4a5560",
        "edgeLabelBackground": "#ffffff",
        "noteBkgColor": "#f6f7f9",
        "noteBorderColor": "#c5ccd3",
        "actorLineColor": "#c5ccd3",
        "clusterBkg": "#f6f7f9",
        "clusterBorder": "#c5ccd3",
    },
    "flowchart": {
        "padding": 10,
        "nodeSpacing": 24,
        "rankSpacing": 36,
        "minNodeWidth": 0,
        "wrappingWidth": 190,
    },
    "sequence": {"mirrorActors": False, "height": 36, "messageMargin": 28},
}
# Keeps an edge from striking its label through, and a note's text within its box.
_STYLE = """<style>
.edgeLabel text { stroke: #fff; stroke-width: 7px; paint-order: stroke }
text.noteText, text.actor, text.messageText { font-size: 14.5px !important }
</style>"""


def draw(source: str, page: Path) -> str:
    """As SVG, at its own size and not that of the page."""
    try:
        svg: str = mmdr.render(f"---\nconfig: {json.dumps(_CONFIG)}\n---\n{source}").svg()
    except (RuntimeError, ValueError) as error:
        raise BookError(f"{page}: a diagram cannot be drawn: {error}") from error
    width = re.findall(r'viewBox="\S+ \S+ (\S+)', svg)[0]
    return svg.replace('width="100%"', f'width="{width}"', 1).replace("</svg>", f"{_STYLE}</svg>")
