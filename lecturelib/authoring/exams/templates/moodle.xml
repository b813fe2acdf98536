<?xml version="1.0" encoding="UTF-8"?>
<quiz>
{% for problems in questions %}
{% set name = "Question %02d" % loop.index %}
<question type="category">
  <category><text>$course$/top/{{ category }}/{{ name }}</text></category>
</question>
{% for problem in problems %}
{% set answer, type = problem.answer, problem | get_answer_type %}
{% set is_cloze = type == "number" and answer.values | length > 1 %}
<question type="{{ "cloze" if is_cloze else {"number": "numerical", "choice": "multichoice", "written": "essay"}[type] }}">
  <name><text>{{ name }}, version {{ loop.index }}</text></name>
  <questiontext format="html">
    <text>{{ format_question(problem) }}</text>
    {% if problem.plot %}
    <file name="plot.svg" path="/" encoding="base64">{{ encode_base64(problem.plot.svg) }}</file>
    {% endif %}
  </questiontext>
  <generalfeedback format="html"><text>{{ problem.solution | render_lms_text(problem) }}</text></generalfeedback>
  {% if not is_cloze %}
  <defaultgrade>1</defaultgrade>
  {% endif %}
  {% if type == "choice" %}
  <single>true</single>
  <shuffleanswers>false</shuffleanswers>
  <answernumbering>abc</answernumbering>
  {% for letter, option in answer.options_by_letter.items() %}
  <answer fraction="{{ 100 if letter == answer.text else 0 }}" format="html">
    <text>{{ option | render_lms_text(problem) }}</text>
    <feedback format="html"><text>{% for mistake in answer.mistakes if mistake.value == option %}{{ mistake.sentence | format_inline_code }}{% endfor %}</text></feedback>
  </answer>
  {% endfor %}
  {% elif type == "written" %}
  <responseformat>editor</responseformat>
  <responsefieldlines>15</responsefieldlines>
  <graderinfo format="html"><text>{{ problem.solution | render_lms_text(problem) }}</text></graderinfo>
  {% elif not is_cloze %}
  {% for value, sentence in list_numerical_answers(answer) %}
  <answer fraction="{{ 100 if loop.first else 0 }}">
    <text>{{ format_decimal(value) }}</text>
    <tolerance>{{ format_decimal(answer.tolerance.get_margin(value)) }}</tolerance>
    <feedback format="html"><text>{{ sentence | format_inline_code }}</text></feedback>
  </answer>
  {% endfor %}
  {% endif %}
</question>
{% endfor %}
{% endfor %}
</quiz>
