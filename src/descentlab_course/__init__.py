"""What runs a course: building, grading, learning platforms and reports."""
