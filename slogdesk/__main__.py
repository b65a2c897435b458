"""Lets `python -m slogdesk` stand for the `slogdesk` command."""

from slogdesk.cli.main import main

if __name__ == "__main__":
    main()
