"""Commands that make lessons and courses."""

import click

COMMANDS: list[click.Command] = []
