"""This course's nbgrader settings. descentlab's commands read them too."""

from pathlib import Path

from descentlab_course.nbgrader_setup import configure

c = get_config()  # noqa: F821 (nbgrader provides it)

# Blanks, repairs, confinement, safe feedback and the late policy. Your own settings go below.
configure(c, Path(__file__).parent)

c.CourseDirectory.course_id = "descentlab"
