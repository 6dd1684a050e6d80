"""What runs in a student's process. It imports nothing of the course, and is told no secret."""

ALIAS = "_instructors_"  # tests call what the instructor imported by this prefix and its name
