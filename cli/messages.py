"""Messages on standard error."""

import shutil
import sys
import textwrap

import click


def tell(text: str) -> None:
    """A paragraph for a terminal, and a single line for a program that reads it."""
    if sys.stderr.isatty():
        width = shutil.get_terminal_size().columns
        text = textwrap.fill(text, width, break_long_words=False, break_on_hyphens=False)
    click.echo(text, err=True)
