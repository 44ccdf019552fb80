"""The commands, grouped by what they work on. `cli.main` lists them."""
