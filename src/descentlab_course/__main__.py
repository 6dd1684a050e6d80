"""`python -m descentlab_course` is the `descentlab` command."""

from descentlab_course.cli import main

if __name__ == "__main__":
    main(prog_name="descentlab")
