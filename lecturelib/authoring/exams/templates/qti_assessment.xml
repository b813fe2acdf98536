<?xml version="1.0" encoding="UTF-8"?>
{% macro metadata_field(label, entry) %}
<qtimetadatafield><fieldlabel>{{ label }}</fieldlabel><fieldentry>{{ entry }}</fieldentry></qtimetadatafield>
{% endmacro %}
{% macro material(html) %}
<material><mattext texttype="text/html">{{ "<div>" ~ html ~ "</div>" }}</mattext></material>
{% endmacro %}
<questestinterop xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2">
<assessment ident="{{ identifier }}" title="{{ title }}">
<qtimetadata>{{ metadata_field("cc_maxattempts", 1) }}</qtimetadata>
<section ident="root_section">
{% for item in items %}
{% set problem, answer, type = item.problem, item.problem.answer, item.problem | get_answer_type %}
{% set item_identifier = identifier ~ "_" ~ loop.index %}
<item ident="{{ item_identifier }}" title="{{ item.title }}">
  <itemmetadata><qtimetadata>
    {{ metadata_field("question_type", {"number": "numerical", "choice": "multiple_choice", "written": "essay"}[type] ~ "_question") }}
    {{ metadata_field("points_possible", "%.4g" % item.points) }}
    {{ metadata_field("assessment_question_identifierref", item_identifier ~ "_source") }}
  </qtimetadata></itemmetadata>
  <presentation>
    {{ material(item.html) }}
    {% if type == "choice" %}
    <response_lid ident="response1" rcardinality="Single"><render_choice>
      {% for letter, option in answer.options_by_letter.items() %}
      <response_label ident="{{ loop.index }}">{{ material(option | render_lms_text(problem)) }}</response_label>
      {% endfor %}
    </render_choice></response_lid>
    {% else %}
    <response_str ident="response1" rcardinality="Single">
      <render_fib{% if item.bounds %} fibtype="Decimal"{% endif %}><response_label ident="answer1"/></render_fib>
    </response_str>
    {% endif %}
  </presentation>
  <resprocessing>
    <outcomes><decvar maxvalue="100" minvalue="0" varname="SCORE" vartype="Decimal"/></outcomes>
    <respcondition continue="Yes">
      <conditionvar><other/></conditionvar>
      <displayfeedback feedbacktype="Response" linkrefid="general_fb"/>
    </respcondition>
    {# Canvas imports every numeric condition as a correct answer, so known mistakes are omitted. #}
    <respcondition continue="No">
      <conditionvar>
        {% if item.bounds %}
        <or>
          <varequal respident="response1">{{ item.bounds[1] }}</varequal>
          <and>
            <vargte respident="response1">{{ item.bounds[0] }}</vargte>
            <varlte respident="response1">{{ item.bounds[2] }}</varlte>
          </and>
        </or>
        {% elif type == "choice" %}
        <varequal respident="response1">{{ (answer.options_by_letter | list).index(answer.text) + 1 }}</varequal>
        {% else %}
        <other/>
        {% endif %}
      </conditionvar>
      {% if type != "written" %}
      <setvar action="Set" varname="SCORE">100</setvar>
      {% endif %}
    </respcondition>
  </resprocessing>
  <itemfeedback ident="general_fb"><flow_mat>{{ material(problem.solution | render_lms_text(problem)) }}</flow_mat></itemfeedback>
</item>
{% endfor %}
</section>
</assessment>
</questestinterop>
