"""Reading and colouring CUDA C++."""

import functools
import re

import pygments
from pygments.formatters import HtmlFormatter
from pygments.lexers import CudaLexer

_COMMENT_OR_LITERAL = (
    r'//.*|/\*(?s:.*?)\*/|R"(\w*)\((?s:.*?)\)\1"|"(?:[^"\\\n]|\\.)*"|(?<!\w)\'(?:[^\'\\\n]|\\.)+\''
)


@functools.cache
def only_code(source: str) -> str:
    """The source with its comments and literals blanked, and everything else in its place."""
    return re.sub(_COMMENT_OR_LITERAL, lambda found: re.sub(".", " ", found[0]), source)


def coloured_lines(source: str) -> list[str]:
    """Each line as HTML."""
    html: str = pygments.highlight(source, CudaLexer(stripnl=False), HtmlFormatter(nowrap=True))
    return html.splitlines()
