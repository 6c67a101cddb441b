"""How kernels are compiled: free of the GIL, and cached wherever there is a place to write.

A kernel that a run calls from Python returns only numbers, and fills arrays that it is given. To
return an array or a named tuple Numba runs Python code, and an interrupt there crashes the process.
"""

import sys
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal, cast

import numba
from numba.extending import register_jitable

# Numba's cache notices an edit to a kernel's own file, but not to what the kernel calls or takes.
_PACKAGE = Path(__file__).parents[1]
_SOURCES = [*sorted(_PACKAGE.glob("measure/vector/*.py")), *sorted(_PACKAGE.glob("search/*.py"))]
_EDITION = zlib.crc32(b"".join(map(Path.read_bytes, _SOURCES)))


# Numba settles an argument's `is None` as it compiles, so each setting gets a loop with no test.
type Switch = Literal[True] | None


def switch(on: object) -> Switch:
    return True if on else None


def _compile[Function: Callable[..., Any]](function: Function, **options: Any) -> Function:
    function.__qualname__ += f"_{_EDITION:x}"  # The cache's files are named after it.
    compiled = numba.njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True, **options)(
        function
    )
    with suppress(RuntimeError):  # No writable folder: every process compiles for itself.
        compiled.enable_caching()
    return cast(Function, compiled)


def cache_stamp(compiled: Any) -> Path | None:
    """A file name beside a kernel's cache, which changes whenever Numba would compile it anew."""
    if compiled.stats.cache_path is None:
        return None
    processor = compiled.targetctx.codegen().magic_tuple()
    changed = [path.stat().st_mtime for path in _SOURCES]
    facts = repr((_EDITION, changed, processor, numba.__version__, sys.version))
    return Path(compiled.stats.cache_path, f"compiled-{zlib.crc32(facts.encode()):x}")


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a function that may make arrays."""
    return _compile(function)


def hot_loop[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a function that makes no arrays, and so needs no reference counting."""
    return _compile(function, _nrt=False)


def summing[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a hot loop that meets no NaN, and whose sums may be taken in any order."""
    return _compile(function, _nrt=False, fastmath=True)


def also_compiled[Function: Callable[..., Any]](function: Function) -> Function:
    """Let kernels call a plain function. Python calls it as it is, and so waits for no compiler."""
    return cast(Function, register_jitable(error_model="numpy")(function))


def inlined[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a part of a hot loop, to be merged into its caller."""
    compile_part = numba.njit(
        error_model="numpy",
        _nrt=False,
        forceinline=True,
        no_cpython_wrapper=True,
        no_cfunc_wrapper=True,
    )
    return cast(Function, compile_part(function))
