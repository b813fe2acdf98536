<?xml version="1.0" encoding="UTF-8"?>
<manifest identifier="{{ quizzes | first }}_manifest" xmlns="http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1">
<metadata><schema>IMS Content</schema><schemaversion>1.1.3</schemaversion></metadata>
<organizations/>
<resources>
{% for identifier in quizzes %}
  <resource identifier="{{ identifier }}" type="imsqti_xmlv1p2"><file href="{{ identifier }}/{{ identifier }}.xml"/></resource>
{% endfor %}
{% for path in images %}
  <resource identifier="{{ quizzes | first }}_image_{{ loop.index }}" type="webcontent" href="{{ path }}"><file href="{{ path }}"/></resource>
{% endfor %}
</resources>
</manifest>
