"""The command that grades."""

import click

COMMANDS: list[click.Command] = []
