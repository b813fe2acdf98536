"""One printable page with the "Key formulas" cell of each lesson."""

from collections.abc import Iterable, Sequence

from markupsafe import Markup

from ..rendering import get_stylesheet, render_markdown
from .course_outline import Course

KEY_FORMULAS_HEADING = "## Key formulas\n"
LOGO_TEMPLATE = Markup('<img src="{}" alt="" style="height: 1.2em; vertical-align: bottom"> ')
PAGE_TEMPLATE = Markup("""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>
{stylesheet}
@page {{ margin: 12mm; }}
body {{ font: 15px/1.35 system-ui, sans-serif; margin: 1em; color: black; background: white; }}
main {{ columns: 27em; column-gap: 2em; column-rule: 1px solid #bbb; }}
section {{ break-inside: avoid; }}
.prose h2 {{ border-bottom: 1px solid; }}
.prose p {{ margin: .3em 0; }}
.prose math[display="block"] {{ margin: .3em 0; }}
@media print {{ body {{ font-size: 8pt; margin: 0; }} }}
</style>
<h1>{logo}{title}</h1>
<main>
{sections}
</main>
</html>
""")


def render_formula_sheet(lesson_texts: Iterable[Sequence[str]], course: Course) -> str:
    """Return HTML that needs no script and no network, from each lesson's cell sources."""
    sections = [
        Markup('<section class="prose">{}</section>').format(
            render_markdown(text.replace(KEY_FORMULAS_HEADING, f"## {lesson.title}\n", 1))
        )
        for lesson, texts in zip(course.lessons, lesson_texts)
        for text in texts
        if text.startswith(KEY_FORMULAS_HEADING)
    ]
    page = PAGE_TEMPLATE.format(
        title=f"{course.title}: formula sheet" if course.file_path else "Formula sheet",
        logo=LOGO_TEMPLATE.format(course.logo_filename) if course.logo_path else "",
        stylesheet=Markup(get_stylesheet()),
        sections=Markup("\n").join(sections),
    )
    return str(page)
