"""Runs Switchyard's server from its Python package, on loopback, until it is stopped."""

import argparse
import signal

from switchyard_rust.server import Server

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--config", required=True)
    parser.add_argument("--port", type=int, default=4000)
    options = parser.parse_args()
    with Server(options.config, port=options.port) as server:
        print("Listening on", server.base_url, flush=True)
        signal.pause()
