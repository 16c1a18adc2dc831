"""Times a kernel through Jupyter's own client.

Run with a kernel's name, it reads a request from each line, {"cells": [...]} or
{"complete": "..."}, and answers each with a line that holds the milliseconds.
"""

import json
import sys
import time

from jupyter_client.blocking.client import BlockingKernelClient
from jupyter_client.manager import run_kernel

PATIENCE_SECONDS = 900


def execute(client: BlockingKernelClient, cells: list[str]) -> None:
    """Send all the cells at once, as Run All does, and wait for the last one's output."""
    last = [client.execute(cell, allow_stdin=False) for cell in cells][-1]
    while True:
        message = client.get_iopub_msg(timeout=PATIENCE_SECONDS)
        if message["msg_type"] == "error":
            sys.exit(message["content"]["evalue"])
        if message["content"].get("execution_state") == "idle" and message["parent_header"].get("msg_id") == last:
            return


def complete(client: BlockingKernelClient, code: str) -> None:
    if not client.complete(code, reply=True, timeout=PATIENCE_SECONDS)["content"]["matches"]:
        sys.exit(f"nothing completes {code}")


with run_kernel(kernel_name=sys.argv[1]) as kernel:
    for line in sys.stdin:
        request = json.loads(line)
        start = time.perf_counter()
        if "cells" in request:
            execute(kernel, request["cells"])
        else:
            complete(kernel, request["complete"])
        print(1000 * (time.perf_counter() - start), flush=True)
