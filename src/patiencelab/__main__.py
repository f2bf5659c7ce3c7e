"""Run the command line as ``python -m patiencelab``."""

from patiencelab.cli.app import main

if __name__ == "__main__":
    main()
