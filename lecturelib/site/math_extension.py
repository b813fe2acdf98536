"""A Sphinx extension that renders formulas as MathML, which needs no script and no other host."""

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.writers.html5 import HTML5Translator

from ..rendering.mathml import FormulaRenderer


def setup(app: Sphinx) -> None:
    app.add_html_math_renderer("mathml", (_visit_inline_math, None), (_visit_display_math, None))


def _visit_inline_math(translator: HTML5Translator, node: nodes.math) -> None:
    translator.body.append(FormulaRenderer().render_formula(node.astext(), is_display=False))
    raise nodes.SkipNode


def _visit_display_math(translator: HTML5Translator, node: nodes.math_block) -> None:
    mathml = FormulaRenderer().render_formula(node.astext(), is_display=True)
    translator.body.append(f'<span class="formula">{mathml}</span>')
    raise nodes.SkipNode
