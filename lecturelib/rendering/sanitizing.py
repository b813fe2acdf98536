"""Reduce HTML to inert formatting. Markup that is not allowed stays visible as text."""

import re
from html import escape, unescape

import nh3

HTML_TAGS = frozenset(
    """a abbr b big blockquote br caption center cite code dd del details div dl dt em figcaption
    figure font h1 h2 h3 h4 h5 h6 hr i img ins kbd li mark ol p pre q s samp small span strike
    strong sub summary sup table tbody td tfoot th thead tr tt u ul var""".split()  # noqa: SIM905
)
MATHML_TAGS = frozenset(
    """math menclose merror mfrac mi mmultiscripts mn mo mover mpadded mphantom mprescripts mroot
    mrow mspace msqrt mstyle msub msubsup msup mtable mtd mtext mtr munder
    munderover""".split()  # noqa: SIM905
)
MATHML_ATTRIBUTES = frozenset(
    """accent accentunder depth display displaystyle form height largeop linethickness lspace
    mathvariant maxsize minsize movablelimits notation rspace scriptlevel stretchy style symmetric
    width""".split()  # noqa: SIM905
)
HTML_ATTRIBUTES = {
    "details": {"open"},
    "font": {"color"},
    "img": {"alt", "src", "width"},
    "ol": {"start"},
    **{tag: {"align", "colspan", "rowspan", "style"} for tag in ("td", "th")},
    **{tag: {"align", "style"} for tag in ("div", "p", "span")},
}
STYLE_PROPERTIES = frozenset(
    """border-bottom border-left border-right border-top color font-style font-weight justify-items
    padding-bottom padding-left padding-right padding-top text-align""".split()  # noqa: SIM905
)

# Every attribute but `open` needs a value, so the comparison `a<b and c>d` is not a tag.
ATTRIBUTE = r"""\s++(?:([\w-]++)\s*+=\s*+("[^"<]*+"|'[^'<]*+'|[^\s"'<>]++)|open\b)"""
TAG_PATTERN = re.compile(rf"<(?:(?P<slash>/?)(?P<name>[a-zA-Z]\w*+)(?:{ATTRIBUTE})*+\s*+/?>)?")

_cleaner = nh3.Cleaner(
    tags={*HTML_TAGS - {"a"}, *MATHML_TAGS},
    attributes=HTML_ATTRIBUTES | {tag: set(MATHML_ATTRIBUTES) for tag in MATHML_TAGS},
    allowed_classes={"code": {"latex-error"}, "em": {"notice"}, "mspace": {"rule"}},
    filter_style_properties=set(STYLE_PROPERTIES),
    url_schemes={"attachment", "file", "http", "https"},  # embed_images replaces every URL
)


def sanitize_html(html: str) -> str:
    return _cleaner.clean(html)


def reveal_markup(html: str) -> str:
    """Escape each `<` that starts no allowed tag, and write each link's URL after its text."""
    open_links: list[tuple[str, int]] = []  # the URL, and the offset of the link's text

    def replace_tag(tag: re.Match[str]) -> str:
        name = (tag["name"] or "").lower()
        if name not in HTML_TAGS:
            return tag[0].replace("<", "&lt;")
        if name != "a":
            return tag[0]
        if not tag["slash"]:
            attributes = {key.lower(): value for key, value in re.findall(ATTRIBUTE, tag[0])}
            open_links.append((unescape(attributes.get("href", "").strip("\"'")), tag.end()))
            return "<u>"
        url, text_start = open_links.pop() if open_links else ("", 0)
        is_shown = not url or url.removeprefix("mailto:") == unescape(
            html[text_start : tag.start()]
        )
        return "</u>" if is_shown else f"</u> ({escape(url)})"

    revealed_html = TAG_PATTERN.sub(replace_tag, html)
    return revealed_html + "".join(f"</u> ({escape(url)})" for url, _ in open_links if url)
