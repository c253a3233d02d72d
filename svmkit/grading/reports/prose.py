"""Markdown and TeX as HTML that runs no script and fetches nothing, whoever wrote them.

HTML and links stay text. Formulae become MathML, which a browser draws by itself.
"""

import functools
import html
import re
from collections.abc import Mapping, Sequence
from typing import Any
from urllib.parse import unquote
from xml.etree.ElementTree import tostring

from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markupsafe import Markup, escape
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

from svmkit.grading.text import plain

#: Those that only lay a formula out. TeX can also ask for a link, a style or a place on the page.
_ATTRIBUTES = {
    *("accent", "columnalign", "display", "displaystyle", "fence", "form", "linethickness"),
    *("mathvariant", "movablelimits", "scriptlevel", "stretchy"),
}
#: Markdown also escapes a citation's brackets so, but a number alone is no displayed formula.
_BRACKETED = re.compile(r"(?s)\\\((.{1,2000}?)\\\)|\\\[(?!\d+\\\])(.{1,2000}?)\\\]")
_PICTURE = re.compile(r"data:image/(png|jpeg|svg\+xml);base64,[A-Za-z0-9+/=]+")


@functools.lru_cache(maxsize=4096)  # a class writes the same few again and again
def formula(tex: str, *, displayed: bool = False) -> str:
    """Return MathML or, for TeX that the converter does not know, the TeX as text."""
    known = re.sub(r"\\(begin|end)\{(aligned|eqnarray\*?)\}", r"\\\1{align*}", tex)
    known = re.sub(r"\\(begin|end)\{equation\*?\}", "", known)
    as_text = Markup("<code>{}</code>").format(tex)
    try:
        root = convert_to_element(known, display="block" if displayed else "inline")
        for node in root.iter():
            node.text = plain(html.unescape(node.text or ""))
            node.attrib = {key: value for key, value in node.attrib.items() if key in _ATTRIBUTES}
            if re.match(r"\\[A-Za-z]", node.text):
                return as_text
        return tostring(root, encoding="unicode", short_empty_elements=False)
    except Exception:  # it has an error of its own for each slip, and no base class
        return as_text


def _mathematics(renderer: Any, tokens: Sequence[Token], at: int, *rest: Any) -> str:
    return str(formula(tokens[at].content, displayed=tokens[at].type != "math_inline"))


def _bracketed(state: StateInline, silent: bool) -> bool:
    """Read a formula between LaTeX's own brackets, wherever in a paragraph it stands."""
    if not (found := _BRACKETED.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        token = state.push("math_inline" if found[1] else "math_inline_double", "math", 0)
        token.content = found[1] or found[2]
    state.pos = found.end()
    return True


def _picture(renderer: Any, tokens: Sequence[Token], at: int, options: Any, env: Any) -> str:
    address, words = unquote(str(tokens[at].attrGet("src"))), tokens[at].content
    if _PICTURE.fullmatch(data := env["pictures"].get(address, "")):
        return f'<img src="{data}" alt="{escape(words or "A picture in the answer")}">'
    return f'<span class="soft">[A picture that cannot be shown: {escape(address[:80])}]</span>'


@functools.cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("js-default").disable(["link", "autolink", "heading", "lheading"])
    # As in Pandoc, a digit just outside the dollars means money: "$5 or $6" is no formula.
    parser.use(dollarmath_plugin, allow_labels=False, allow_digits=False, double_inline=True)
    parser.use(amsmath_plugin)
    parser.inline.ruler.before("escape", "math_bracketed", _bracketed)
    for rule in ("math_inline", "math_inline_double", "math_block", "amsmath"):
        parser.add_render_rule(rule, _mathematics)
    parser.add_render_rule("image", _picture)
    return parser


def prose(markdown: str, pictures: Mapping[str, str] | None = None) -> Markup:
    """Render a question or an answer. `pictures` holds the data of each, by its address."""
    if pictures is None:
        return _shared(markdown)
    return Markup(_parser().render(plain(markdown), {"pictures": pictures}))


@functools.lru_cache(maxsize=256)  # a question or a line of a rubric is on every page
def _shared(markdown: str) -> Markup:
    return prose(markdown, {})
