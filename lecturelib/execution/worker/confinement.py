"""Confine the current process irreversibly, on Linux, without privileges.

Landlock limits which files it can open. A seccomp filter allows only the system calls that
computing needs: no sockets, no new processes, no signals, no changes of owner or mode.
"""

import ctypes
import errno
import os
import signal
import struct
import tempfile
from pathlib import Path

from ..backends import SandboxUnavailableError
from ..limits import MB, Limits
from .readable_paths import exclude_paths, find_private_paths

ALLOWED_SYSTEM_CALLS = """
    read write readv writev pread64 pwrite64 lseek close dup dup2 dup3 ftruncate fsync
    stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat getdents64
    getcwd chdir unlink unlinkat rename renameat renameat2 umask pipe2 poll ppoll select pselect6
    mmap munmap mremap mprotect madvise brk mbind membarrier
    futex set_robust_list rseq sched_yield sched_getaffinity getcpu
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall exit exit_group
    clock_gettime clock_getres clock_nanosleep nanosleep gettimeofday time times getrusage
    getpid gettid getuid geteuid getgid getegid getrandom uname sysinfo getrlimit
""".split()  # noqa: SIM905

LANDLOCK_CREATE_RULESET, LANDLOCK_ADD_RULE, LANDLOCK_RESTRICT_SELF = 444, 445, 446  # system calls
LANDLOCK_CREATE_RULESET_VERSION = LANDLOCK_PATH_BENEATH = 1
PR_SET_PDEATHSIG, PR_SET_DUMPABLE, PR_SET_SECCOMP, PR_SET_NO_NEW_PRIVS = 1, 4, 22, 38
SECCOMP_MODE_FILTER = 2
CAPABILITY_VERSION, MASKED_EQUAL = 0x20080522, 7
CLONE_THREAD, FIOCLEX = 0x10000, 0x5451
WRITE_FILE, READ_FILE, READ_DIR, REMOVE_FILE, MAKE_FILE, TRUNCATE = (
    1 << i for i in (1, 2, 3, 5, 8, 14)
)


class ProcessConfinement:
    """The fork server prepares the rules once, and each worker calls `enter`."""

    def __init__(self) -> None:
        self.libc = ctypes.CDLL(None, use_errno=True)
        self.filter = _compile_seccomp_filter()

    def enter(self, scratch_directory: str, limits: Limits) -> None:
        import resource

        size = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
        for kind, maximum in [
            (resource.RLIMIT_AS, size + limits.memory_mb * MB),
            (resource.RLIMIT_FSIZE, limits.output_mb * MB),
            (resource.RLIMIT_NOFILE, 64),
            (resource.RLIMIT_CORE, 0),
        ]:
            hard_limit = resource.getrlimit(kind)[1]
            resource.setrlimit(kind, (maximum if hard_limit < 0 else min(maximum, hard_limit),) * 2)
        _call_prctl(PR_SET_NO_NEW_PRIVS, 1)
        self._restrict_files(scratch_directory)
        no_capabilities = bytes(24)  # drops the capabilities of root as well
        _check_result(self.libc.capset(struct.pack("Ii", CAPABILITY_VERSION, 0), no_capabilities))
        _call_prctl(PR_SET_PDEATHSIG, signal.SIGKILL)  # The worker ends with the server.
        code = ctypes.create_string_buffer(self.filter)
        program = ctypes.create_string_buffer(
            struct.pack("HP", len(self.filter) // 8, ctypes.addressof(code))
        )
        _call_prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, ctypes.addressof(program))

    def _restrict_files(self, scratch_directory: str) -> None:
        """A container's mounts restrict its files."""


class LandlockConfinement(ProcessConfinement):
    def __init__(self, readable_paths: list[Path]) -> None:
        super().__init__()
        version = self.libc.syscall(
            LANDLOCK_CREATE_RULESET, None, ctypes.c_size_t(0), LANDLOCK_CREATE_RULESET_VERSION
        )
        if version < 1:
            raise SandboxUnavailableError(
                "this kernel has no Landlock, which needs Linux 5.13 or newer"
            )
        self.handled_rights = (1 << {1: 13, 2: 14}.get(version, 15)) - 1
        private_paths = find_private_paths(readable_paths)
        self.rights = {str(root): READ_DIR for root in readable_paths if root.is_dir()}
        for root in readable_paths:
            for path in exclude_paths(root, private_paths):
                self.rights[str(path)] = READ_FILE | READ_DIR * path.is_dir()

    def _restrict_files(self, scratch_directory: str) -> None:
        rules = _check_result(
            self.libc.syscall(
                LANDLOCK_CREATE_RULESET,
                struct.pack("Q", self.handled_rights),
                ctypes.c_size_t(8),
                0,
            )
        )
        rights = dict(self.rights)
        rights[os.devnull] = READ_FILE | WRITE_FILE | TRUNCATE
        rights[scratch_directory] = rights[os.devnull] | READ_DIR | REMOVE_FILE | MAKE_FILE
        for path, allowed_rights in rights.items():
            descriptor = os.open(path, os.O_PATH)
            rule = struct.pack("=Qi", allowed_rights & self.handled_rights, descriptor)
            _check_result(
                self.libc.syscall(LANDLOCK_ADD_RULE, rules, LANDLOCK_PATH_BENEATH, rule, 0)
            )
            os.close(descriptor)
        _check_result(self.libc.syscall(LANDLOCK_RESTRICT_SELF, rules, 0))
        os.close(rules)


def deny_process_inspection() -> None:
    """Keep the same user's processes from opening this one's memory and descriptors in /proc."""
    _call_prctl(PR_SET_DUMPABLE, 0)


def _call_prctl(option: int, argument2: int, argument3: int = 0) -> None:
    libc = ctypes.CDLL(None, use_errno=True)
    _check_result(libc.prctl(option, *map(ctypes.c_ulong, (argument2, argument3, 0, 0))))


def _compile_seccomp_filter() -> bytes:
    """Return the filter as a BPF program, compiled by libseccomp for this architecture."""
    import fcntl

    try:
        seccomp = ctypes.CDLL("libseccomp.so.2")
    except OSError:
        raise SandboxUnavailableError("libseccomp is not installed") from None
    allow_action, deny_action = 0x7FFF0000, 0x00050000
    seccomp.seccomp_init.restype = ctypes.c_void_p
    context = ctypes.c_void_p(seccomp.seccomp_init(ctypes.c_uint32(deny_action | errno.EPERM)))

    def add_rule(name: str, *condition: int, action: int = allow_action) -> None:
        """`condition` is an argument's index, a mask, and the required masked value."""
        number = seccomp.seccomp_syscall_resolve_name(name.encode())
        comparison = (
            struct.pack("IIQQ", condition[0], MASKED_EQUAL, *condition[1:]) if condition else None
        )
        if number >= 0 and seccomp.seccomp_rule_add_array(
            context, action, number, bool(comparison), comparison
        ):
            raise SandboxUnavailableError(f"libseccomp refused the rule for {name}")

    for name in ALLOWED_SYSTEM_CALLS:
        add_rule(name)
    for name, flags in [("open", 1), ("openat", 2)]:
        add_rule(name, flags, os.O_TRUNC, 0)  # old Landlock would let a read-only open truncate
        add_rule(name, flags, os.O_ACCMODE, os.O_WRONLY)
        add_rule(name, flags, os.O_ACCMODE, os.O_RDWR)
    for command in (fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL, fcntl.F_DUPFD_CLOEXEC):
        add_rule("fcntl", 1, 2**32 - 1, command)
    add_rule("ioctl", 1, 2**32 - 1, FIOCLEX)
    add_rule("prlimit64", 0, 2**32 - 1, 0)  # its own limits, which cannot be raised
    add_rule("clone", 0, CLONE_THREAD, CLONE_THREAD)
    add_rule("clone3", action=deny_action | errno.ENOSYS)  # libc then falls back on clone
    with tempfile.TemporaryFile() as file:
        if seccomp.seccomp_export_bpf(context, file.fileno()):
            raise SandboxUnavailableError("libseccomp could not compile the filter")
        file.seek(0)
        return file.read()


def _check_result(result: int) -> int:
    if result < 0:
        raise SandboxUnavailableError(
            f"the kernel refused to confine a process: {os.strerror(ctypes.get_errno())}"
        )
    return result
