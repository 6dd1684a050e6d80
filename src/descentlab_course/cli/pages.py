"""Commands that write pages and packages from a graded course."""

import click

COMMANDS: list[click.Command] = []
