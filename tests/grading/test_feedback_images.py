"""The images of an assignment's text, in the feedback."""

import base64
import re

from assignment_sources import create_markdown, create_submission, load_assignment
from submissions import run_grade, write_files

from lecturelib.grading import batch
from lecturelib.grading.scoring.task_images import MAX_IMAGE_BYTES

ANSWER = "### BEGIN SOLUTION\nx = 1\n### END SOLUTION"


def create_pasted_image(content):
    attachments = {"image.png": {"image/png": base64.b64encode(content).decode()}}
    return create_markdown("![](attachment:image.png)", attachments=attachments)


def test_feedback_embeds_the_images_of_the_handout(tmp_path, monkeypatch, shared_backend):
    monkeypatch.setattr(batch, "create_grading_backend", lambda *settings: shared_backend)
    text = """
        # Task
        ![ROC](./figures/roc%20curve.SVG) <img src="photo.jpg" width="50"> `![](photo.jpg)`
        ![](private.png) ![](large.png) ![](../outside.png)
    """
    files = {"figures/roc curve.SVG": "roc", "photo.jpg": "photo", "private.png": "private"}
    assignment = load_assignment(
        tmp_path,
        *(create_markdown(text), create_pasted_image(b"first"), create_pasted_image(b"second")),
        *(ANSWER, "### TEST q\nassert x == 1"),
        options="grading_files=['private.png']",
        files=files | {"large.png": "0" * (MAX_IMAGE_BYTES + 1), "../outside.png": "outside"},
    )
    submissions = write_files(tmp_path / "in", {"ada.ipynb": create_submission(assignment)})
    for options in (["--assignment", assignment.directory], []):  # then from the stored copy
        (row,) = run_grade(submissions, tmp_path / "marks", *options).rows.values()
        page = (tmp_path / "marks" / row["feedback"]).read_text("utf-8")
        images = re.findall(r'src="data:image/([\w+]+);base64,([^"]*)"', page)
        assert [(subtype, base64.b64decode(data)) for subtype, data in images] == [
            *(("svg+xml", b"roc"), ("jpg", b"photo"), ("png", b"first"), ("png", b"second"))
        ]
        assert "<code>![](photo.jpg)</code>" in page and page.count("[Image not in") == 3
