"""Shuts a process in: Landlock for files, seccomp for the rest, and resource limits.

`Walls` is built once in the warm process and put up in each child. Linux only.
"""

import ctypes
import errno
import os
import signal
import site
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any

SYSTEM = """/lib /lib64 /usr/lib /usr/lib64 /usr/local/lib /usr/share /usr/local/share/fonts
    /etc/ld.so.cache /etc/localtime /etc/fonts /etc/mime.types /dev/urandom /dev/random /dev/zero
    /proc/cpuinfo /proc/meminfo /sys/devices/system/cpu"""
# System calls that touch only the process itself, or files that Landlock decides on.
ALLOWED = """
    read write readv writev pread64 pwrite64 preadv pwritev lseek close close_range dup dup2
    dup3 pipe pipe2 stat fstat lstat newfstatat statx statfs fstatfs access faccessat faccessat2
    readlink readlinkat getdents getdents64 getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat
    rename renameat renameat2 ftruncate fsync fdatasync sendfile umask fadvise64 flock
    mmap munmap mremap mprotect madvise msync brk membarrier mbind get_mempolicy
    futex set_robust_list set_tid_address rseq arch_prctl exit exit_group restart_syscall
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigpending rt_sigsuspend rt_sigtimedwait
    sigaltstack pause alarm setitimer getitimer nanosleep clock_nanosleep clock_gettime
    clock_getres gettimeofday time times getrusage getrlimit sysinfo uname getrandom getcpu
    getpid getppid gettid getpgrp getuid geteuid getgid getegid getgroups sched_yield
    sched_getaffinity select pselect6 poll ppoll epoll_create epoll_create1 epoll_ctl epoll_wait
    epoll_pwait eventfd2 sendto recvfrom getsockname getsockopt shutdown"""
PR_SET_PDEATHSIG, PR_SET_SECCOMP, PR_SET_NO_NEW_PRIVS, SECCOMP_MODE_FILTER = 1, 22, 38, 2
CLONE_THREAD = 0x10000
NOBODY = 65534


@dataclass(frozen=True)
class Policy:
    """What to put up. The caller has checked that the system can."""

    landlock: bool
    seccomp: bool
    hidden: tuple[str, ...] = ()  # never readable, even inside a library folder
    homes: tuple[str, ...] = ()  # not readable, except for library folders inside them
    readable: tuple[str, ...] = ()
    memory_mb: int = 2048
    disk_mb: int = 200
    as_nobody: bool = False
    scratch_root: str = ""  # holds every child's scratch folder


class _Program(ctypes.Structure):
    _fields_ = (("length", ctypes.c_ushort), ("filter", ctypes.c_char_p))


class Walls:
    def __init__(self, policy: Policy) -> None:
        self.policy = policy
        self.libc = ctypes.CDLL(None, use_errno=True)
        if policy.landlock:
            # Hiding one package takes a rule for each of its neighbours, so that layer is built
            # once. Each child adds a short one, which hides the other scratch folders.
            self.shared = _ruleset(_readable(policy), policy.scratch_root)
            self.paths = _readable(replace(policy, hidden=(policy.scratch_root,), homes=()))
        self.program = _system_call_filter(policy) if policy.seccomp else b""

    def put_up(self, scratch: str) -> None:
        """Irreversible. The process must have one thread."""
        import resource

        policy = self.policy
        size = int(Path("/proc/self/statm").read_bytes().split()[0]) * resource.getpagesize()
        for limit, most in (
            (resource.RLIMIT_AS, size + (policy.memory_mb << 20)),
            (resource.RLIMIT_FSIZE, policy.disk_mb << 20),
            (resource.RLIMIT_NOFILE, 256),
            (resource.RLIMIT_CORE, 0),
        ):
            hard = resource.getrlimit(limit)[1]
            most = most if hard == resource.RLIM_INFINITY else min(most, hard)
            resource.setrlimit(limit, (most, most))
        if policy.as_nobody:
            for path in (Path(scratch), *Path(scratch).rglob("*")):
                os.chown(path, NOBODY, NOBODY, follow_symlinks=False)
            os.setgroups([])
            os.setgid(NOBODY)
            os.setuid(NOBODY)
        self.libc.prctl(PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)
        if policy.landlock:
            for rules in (_ruleset(self.paths, scratch), self.shared):
                with rules:
                    rules.restrict()
        if policy.seccomp:
            program = _Program(len(self.program) // 8, self.program)
            if self.libc.prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) or self.libc.prctl(
                PR_SET_SECCOMP, SECCOMP_MODE_FILTER, ctypes.byref(program), 0, 0
            ):
                raise OSError(ctypes.get_errno(), "seccomp refused the filter")


def _ruleset(paths: list[tuple[str, int]], writable: str) -> Any:
    from landlockpy import AccessFS as Fs
    from landlockpy import Ruleset, Scope

    write = Fs.READ_FILE | Fs.WRITE_FILE | Fs.TRUNCATE
    tidy = Fs.READ_DIR | Fs.MAKE_REG | Fs.MAKE_DIR | Fs.REMOVE_FILE | Fs.REMOVE_DIR | Fs.REFER
    rules = Ruleset(scoped=Scope.SIGNAL | Scope.ABSTRACT_UNIX_SOCKET)
    for path, access in paths:
        rules.allow_path(path, Fs(access))
    rules.allow_path(os.devnull, write)
    rules.allow_path(writable, write | tidy)
    return rules


def library_folders() -> list[Path]:
    """Where Python, its packages and the learner's package are."""
    folders = [*sys.path, *site.getsitepackages()]
    for prefix in (sys.prefix, sys.base_prefix):
        folders += [f"{prefix}/{name}" for name in ("lib", "lib64", "share")]
    spec = find_spec("descentlab")
    folders += (spec and spec.submodule_search_locations) or []
    return [Path(folder) for folder in folders if folder]


def _readable(policy: Policy) -> list[tuple[str, int]]:
    from landlockpy import AccessFS as Fs

    hidden, homes = ([Path(p).resolve() for p in paths] for paths in (policy.hidden, policy.homes))
    wanted = (*library_folders(), *map(Path, (*SYSTEM.split(), *policy.readable)))
    roots = sorted({path.resolve() for path in wanted if path.exists()})

    def grant(path: Path) -> Iterator[tuple[Path, int]]:
        """Landlock can only allow, so a folder with a hidden one inside is allowed in pieces."""
        if path in homes or any(path.is_relative_to(other) for other in hidden):
            return
        if not any(other.is_relative_to(path) for other in hidden + homes):
            yield path, Fs.READ_FILE | Fs.READ_DIR if path.is_dir() else Fs.READ_FILE
            return
        if not any(other.is_relative_to(path) for other in homes):
            yield path, Fs.READ_DIR  # imports need the names; a course's names stay private
        for entry in path.iterdir():
            if not entry.is_symlink():
                yield from grant(entry)

    rules = dict(rule for root in roots for rule in grant(root))
    return [
        (str(path), int(access))
        for path, access in rules.items()
        if not any(rules.get(parent, 0) & access == access for parent in path.parents)
    ]


def _system_call_filter(policy: Policy) -> bytes:
    """Every call that is not listed fails with EPERM."""
    import fcntl
    import socket
    import termios

    import landlockpy
    import pyseccomp as seccomp
    from pyseccomp import ALLOW, EQ, ERRNO, MASKED_EQ, NE, Arg

    rules = seccomp.SyscallFilter(ERRNO(errno.EPERM))

    def add(action: int, names: str, *args: Arg) -> None:
        for name in names.split():
            if seccomp.resolve_syscall(seccomp.Arch.NATIVE, name) >= 0:
                rules.add_rule(action, name, *args)

    add(ALLOW, ALLOWED)
    add(ALLOW, "clone", Arg(0, MASKED_EQ, CLONE_THREAD, CLONE_THREAD))  # threads, not processes
    add(ERRNO(errno.ENOSYS), "clone3")  # its flags cannot be read, and libc falls back on clone
    add(ALLOW, "socketpair", Arg(0, EQ, socket.AF_UNIX), Arg(1, MASKED_EQ, 15, socket.SOCK_STREAM))
    add(ALLOW, "prlimit64", Arg(0, EQ, 0), Arg(2, EQ, 0))  # to read its own limits
    for name, flags in (("open", 1), ("openat", 2)):
        # Before Linux 6.2, Landlock lets O_RDONLY | O_TRUNC empty a file.
        add(ALLOW, name, Arg(flags, MASKED_EQ, os.O_TRUNC, 0))
        for mode in (os.O_WRONLY, os.O_RDWR):
            add(ALLOW, name, Arg(flags, MASKED_EQ, os.O_ACCMODE, mode))
    for command in "DUPFD DUPFD_CLOEXEC GETFD SETFD GETFL SETFL GETLK SETLK SETLKW".split():  # noqa: SIM905
        add(ALLOW, "fcntl", Arg(1, EQ, getattr(fcntl, f"F_{command}")))
    for request in ("FIOCLEX", "FIONCLEX", "FIONBIO", "FIONREAD", "TCGETS", "TIOCGWINSZ"):
        add(ALLOW, "ioctl", Arg(1, EQ, getattr(termios, request)))
    if policy.landlock and landlockpy.abi_version() >= 6:  # which keeps signals in the process
        add(ALLOW, "kill tgkill")
    # Landlock does not cover modes and times. shutil.copy sets them, so these succeed idly.
    add(ERRNO(0), "chmod fchmod fchmodat")
    add(ERRNO(0), "utimensat", Arg(2, NE, 0))
    add(ERRNO(errno.ENOTSUP), "listxattr llistxattr flistxattr")
    with tempfile.TemporaryFile() as file:
        rules.export_bpf(file)
        file.seek(0)
        return file.read()
