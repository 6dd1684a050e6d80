"""The warm process: it loads the libraries once, then forks a child for each run.

It is started with a scrubbed environment and never sees a submission or a secret. Where there is
no safe fork it is started afresh for each run, and serves that run itself.
"""

import contextlib
import gc
import os
import pickle
import shutil
import signal
import socket
import sys
from functools import cache
from importlib import import_module
from typing import BinaryIO, NoReturn

gc.disable()  # nothing made while importing is garbage

from descentlab_course.grading.child.confine import Policy, Walls  # noqa: E402
from descentlab_course.grading.child.shell import Shell, make_shell  # noqa: E402
from descentlab_course.grading.child.steps import serve, warm_up  # noqa: E402

# Libraries known to start no thread and open no device when imported.
FORK_SAFE = {"descentlab", "numpy", "scipy", "pandas", "sklearn", "sympy", "IPython", "ipywidgets"}
PLOTTING = {"matplotlib", "mpl_toolkits", "matplotlib_inline", "seaborn", "PIL"}


def main(start: str, mode: str, folder: str) -> None:
    null = os.open(os.devnull, os.O_RDWR)
    requests, replies = os.dup(0), os.dup(1)
    os.dup2(null, 0)
    os.dup2(null, 1)
    shell = make_shell()
    if mode == "plots":
        shell.enable_matplotlib("inline")
    warm_up()
    if start == "spawn":
        run(shell, None, os.fdopen(requests, "rb"), os.fdopen(replies, "wb"))
    os.close(replies)
    children: set[int] = set()
    try:
        fork_on_request(shell, socket.socket(fileno=requests), children, mode == "plots")
    finally:  # the grader has finished, or was killed
        for child in children:
            for kill in (os.killpg, os.kill):
                with contextlib.suppress(OSError):
                    kill(child, signal.SIGKILL)
        for child in children:
            os.waitpid(child, 0)
        shutil.rmtree(folder, ignore_errors=True)
    os._exit(0)


def fork_on_request(shell: Shell, grader: socket.socket, children: set[int], plots: bool) -> None:
    """A child is reaped only once the grader is done with it, so its id cannot be reused before."""
    walls, dying = cache(Walls), set()
    safe = FORK_SAFE | sys.stdlib_module_names | (PLOTTING if plots else set())
    while True:
        try:
            message, fds, _, _ = socket.recv_fds(grader, 2**18, 1)
        except ConnectionError:
            return
        if not message:
            return
        policy: Policy
        policy, preload, finished = pickle.loads(message)
        for name in preload:
            if name not in sys.modules and name.partition(".")[0] in safe:
                with contextlib.suppress(Exception):
                    import_module(name)
        prepared = walls(policy)
        gc.freeze()  # so that a child's collector does not copy every page
        child = os.fork()
        if child == 0:
            try:
                os.setsid()
                grader.close()
                run(shell, prepared, os.fdopen(fds[0], "rb"), os.fdopen(os.dup(fds[0]), "wb"))
            finally:
                os._exit(1)
        children.add(child)
        os.close(fds[0])
        with contextlib.suppress(ConnectionError):
            grader.send(str(child).encode())
        dying.update(finished)
        gone = {pid for pid in dying if os.waitpid(pid, os.WNOHANG)[0]}
        dying -= gone
        children -= gone


def run(shell: Shell, walls: Walls | None, requests: BinaryIO, replies: BinaryIO) -> NoReturn:
    try:
        os.dup2(0, 2)
        scratch = pickle.load(requests)
        shell.may_start_programs = not (walls and walls.policy.seccomp)
        try:
            if walls:
                walls.put_up(scratch)
        except Exception as error:
            replies.write(f"{error!r}\n".encode())
            raise
        else:
            replies.write(b"ready\n")
        finally:
            replies.flush()
        gc.enable()
        serve(shell, scratch, requests, replies)
    finally:
        os._exit(0)


if __name__ == "__main__":
    main(*sys.argv[1:])
