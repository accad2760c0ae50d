"""A Sphinx extension that makes each call and each error the first result of a search for it.

Sphinx's search of the text passes over numbers, and leads only to the top of a page. Its search of
named objects does neither.
"""

import re

from docutils import nodes
from sphinx.application import Sphinx

from . import nvidia
from .call_index import CALLS
from .error_index import ERRORS


def _note_entries(app: Sphinx, tree: nodes.document) -> None:
    note = app.env.domains.standard_domain.note_object
    page = f"{app.env.docname}.md"
    if page == str(CALLS):
        for row in tree.findall(nodes.row):
            if isinstance(row.parent, nodes.tbody):
                name = row[0].astext()
                row["ids"].append(re.sub(r"\W+", "-", name.replace(".", "member.")).strip("-"))
                note("call", name.strip("()"), row["ids"][0])
    elif page == str(ERRORS):
        for section in tree.findall(nodes.section):
            if found := re.fullmatch(r"Error (\d+)", section[0].astext()):
                error = nvidia.errors()[int(found[1])]
                # The search takes what follows the last dot for the name.
                message = error.message.partition(".")[0]
                note(
                    "cuda-error",
                    f"Error {error.number}, {error.name}: {message}",
                    section["ids"][0],
                )


def setup(app: Sphinx) -> None:
    app.add_crossref_type("call", "call", objname="call")
    app.add_crossref_type("cuda-error", "cuda-error", objname="CUDA error")
    app.connect("doctree-read", _note_entries)
