"""Outcomes, then typing: python -m compat.agents.live_turns LIVE [-n STARTS] [AGENT...]

It prints the tables of live_outcomes.py and live_typing.py, and fails if either
does. With all seven agents and twenty starts each, it takes most of an hour.
"""

import argparse
import subprocess
import sys


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("live")
    parser.add_argument("agents", nargs="*")
    parser.add_argument("-n", default="20", metavar="STARTS")
    parser.add_argument("-j", default="1", metavar="JOBS")
    given = parser.parse_intermixed_args()
    common = [given.live, *given.agents, "-j", given.j]
    checks = {"live_outcomes": common, "live_typing": [*common, "-n", given.n]}
    statuses = [
        subprocess.call([sys.executable, "-m", f"compat.agents.{name}", *words])
        for name, words in checks.items()
    ]
    return int(any(statuses))


if __name__ == "__main__":
    sys.exit(main())
