"""One grading pipeline: repair, run confined, judge, record.

`grade_course` grades a course into its gradebook, and `grade_folder` grades one folder with no
gradebook. Both load on first use, because students' processes import this package too and must
stay small.
"""
