"""The `mmhc` command: start the app, or hand over to `commands`."""

import argparse
import os
import runpy
import socket
import sys
from collections.abc import Sequence

from mmhc_core.errors import InputError, blaming_input
from mmhc_core.home import APP_HOME

LOOPBACK = ("127.0.0.1", "localhost")
SHARED_TIME_LIMIT = 60


def _parser(add_help: bool) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "mmhc",
        description="Without a command, start MMHC Explorer in the browser.",
        add_help=add_help,
        allow_abbrev=False,
    )
    parser.add_argument("--port", type=int, help="default: 8501, or the next free one")
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    parser.add_argument(
        "--host", default=LOOPBACK[0], help="share the app on this address; there is no login"
    )
    parser.add_argument(
        "--time-limit", type=float, metavar="SECONDS", help=f"for one run; {SHARED_TIME_LIMIT} when shared"
    )
    return parser


def _serve(host: str, port: int | None, browser: bool, time_limit: float | None) -> None:
    with blaming_input(f"Cannot listen on {host}{f', port {port}' if port else ''}"):
        family = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)[0][0]
        socket.create_server((host, port or 0), family=family).close()
    shared = host not in LOOPBACK
    if time_limit or shared:
        os.environ["MMHC_TIME_LIMIT"] = str(time_limit or SHARED_TIME_LIMIT)
    options = [
        f"--server.address={host}",
        f"--server.headless={not browser}",
        *([f"--server.port={port}"] if port else []),
    ]
    if shared:
        print("Sharing: anyone who reaches this address can use the app, unencrypted.", file=sys.stderr)
        # Naming the address also keeps Streamlit from asking an outside service for it.
        anywhere = host in ("0.0.0.0", "::")
        options += [
            "--server.allowedHosts=*",
            f"--browser.serverAddress={socket.gethostname() if anywhere else host}",
        ]
    sys.argv = ["streamlit", "run", str(APP_HOME / "app.py"), *options]
    runpy.run_module("streamlit", run_name="__main__")


def main(argv: Sequence[str] | None = None) -> int:
    arguments, more = _parser(add_help=False).parse_known_args(argv)
    try:
        if more:
            from mmhc_core import commands  # which loads the engine; the server does not wait for that

            commands.add_to(parser := _parser(add_help=True))
            commands.carry_out(vars(parser.parse_args(argv)))
        else:
            _serve(arguments.host, arguments.port, not arguments.no_browser, arguments.time_limit)
    except InputError as error:
        print(f"mmhc: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main())
