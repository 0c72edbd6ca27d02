from tfpm_core.cli import run

run()
