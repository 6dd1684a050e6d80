"""Commands that deal with a learning platform."""

import click

COMMANDS: list[click.Command] = []
