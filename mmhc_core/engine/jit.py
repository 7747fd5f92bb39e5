"""How kernels are compiled.

A kernel allocates nothing: its memory comes from the caller, in `records`. That lets it
run without numba's reference counting, which would otherwise cost more than counting a small table.
"""

from collections import defaultdict
from collections.abc import Callable
from functools import wraps
from types import FunctionType
from typing import Any, TypeVar, cast

import numba
from numba.extending import overload_method, register_jitable

from mmhc_core.engine.records import RecordType
from mmhc_core.engine.sources import kernel_digest

Function = TypeVar("Function", bound=Callable[..., Any])
OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
# For what only kernels call. An option that is not stated would be inherited from the caller.
INNER = OPTIONS | {"no_cpython_wrapper": True, "forceinline": False}

_methods: defaultdict[str, dict[type, Callable[..., Any]]] = defaultdict(dict)  # by name and record


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It releases the GIL and is cached on disk.

    numba notices a change only in a kernel's own file. But it names the cache after the function, so that
    name gets the digest of all the source that kernels can see.
    """
    named = FunctionType(function.__code__, function.__globals__, None, function.__defaults__)
    named.__qualname__, named.__doc__ = f"{function.__qualname__}_{kernel_digest()}", function.__doc__
    return cast(Function, numba.njit(nogil=True, cache=True, **OPTIONS)(named))


def routine(function: Function) -> Function:
    """Mark a function that is compiled into the kernels that call it, and is plain Python elsewhere."""
    return cast(Function, register_jitable(**INNER)(function))


def inlined(function: Function) -> Function:
    """A routine so small that passing it a record of arrays would cost more than its work."""
    return cast(Function, register_jitable(**INNER | {"forceinline": True})(function))


def view(function: Function) -> Function:
    """A routine that returns part of an array, which only works if numba pastes it into its caller."""
    return cast(Function, register_jitable(inline="always", **INNER | {"_nrt": True})(function))


def method_of(record: type) -> Callable[[Function], Function]:
    """Let kernels call a function as a method of a record, so that it can stand behind an interface.

    Any number of records may have a method of one name. A kernel is compiled anew for each that it meets.
    """

    def register(function: Function) -> Function:
        methods = _methods[function.__name__]
        if not methods:  # numba asks only the first overload of a name, so that one serves every record
            choose = wraps(function)(lambda own, *_: methods.get(own.cls))
            options: dict[str, Any] = {"jit_options": INNER, "strict": False}
            overload_method(RecordType, function.__name__, **options)(choose)
        methods[record] = function
        return function

    return register
