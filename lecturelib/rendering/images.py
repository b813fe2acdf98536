"""Embed a cell's images as data URLs. A browser runs no script in an SVG that `<img>` loads."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from html import escape, unescape
from urllib.parse import unquote

SVG_MEDIA_TYPE = "image/svg+xml"
MEDIA_TYPE = re.compile(r"image/(?:png|jpe?g|gif|webp|bmp|avif|svg\+xml)")
MAX_REPEAT_COUNT = 4  # of one image in one text; each repeat embeds the data again
DATA_URL = re.compile(r"data:(image/\w+(?:\+xml)?);base64,([\w+/=]+)")
IMAGE_TAG = re.compile(r'<img\b(?:[^>"]|"[^"]*")*+>')  # as the sanitizer serializes it
ATTRIBUTE_PATTERN = re.compile(r'(\w+)="([^"]*)"')
NON_BASE64 = re.compile(r"[^A-Za-z0-9+/=]+")


def extract_data_urls(text: str, start_index: int) -> tuple[str, dict[str, tuple[str, str]]]:
    """Replace each data URL, which Colab writes for a pasted image, by `attachment:pasted-N`."""
    images: dict[str, tuple[str, str]] = {}
    first_names: dict[str, str] = {}

    def replace_url(url: re.Match[str]) -> str:
        name = f"pasted-{start_index + len(images)}"
        images[name] = url[1], url[2]
        return f"attachment:{first_names.setdefault(url[0], name)}"

    return DATA_URL.sub(replace_url, text), images


def embed_images(html: str, images: Mapping[str, Sequence[str]]) -> str:
    """Give each `<img>` of sanitized `html` its data, or replace it by a notice."""
    use_counts: Counter[str] = Counter()

    def replace_tag(tag: re.Match[str]) -> str:
        attributes = {name: unescape(value) for name, value in ATTRIBUTE_PATTERN.findall(tag[0])}
        source, alt_text = attributes.get("src", ""), attributes.get("alt", "")
        name = source.removeprefix("attachment:")
        name = name if name in images else unquote(name)
        if not source.startswith("attachment:") or name not in images:
            problem = "not in the notebook"
        elif not MEDIA_TYPE.fullmatch(images[name][0]):
            problem = f"of unsupported type {images[name][0]}"
        elif use_counts[name] >= MAX_REPEAT_COUNT:
            problem = "repeated from above"
        else:
            use_counts[name] += 1
            media_type, data = images[name]
            width = re.fullmatch(r"[1-9]\d*(?:%|px)?", attributes.get("width", ""))
            return (
                f'<img alt="{escape(alt_text or "An image in the answer")}" '
                + (f'width="{width[0]}" ' if width else "")
                + f'src="data:{media_type};base64,{NON_BASE64.sub("", data)}">'
            )
        description = f"{alt_text} ({source})" if alt_text else source
        return f'<em class="notice">{escape(f"[Image {problem}: {description}]")}</em>'

    return IMAGE_TAG.sub(replace_tag, html)
