"""Records: the NamedTuples of arrays and numbers that kernels work on.

numba would pass a NamedTuple as its parts, hundreds of machine words at each call, which makes small routines
slow to compile and to run. A record is unpacked once, on the stack, and travels as a pointer. A kernel can
change the arrays in a record, but never its fields.
"""

import hashlib
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AttributeTemplate
from numba.extending import (
    NativeValue,
    infer_getattr,
    lower_getattr_generic,
    models,
    register_model,
    typeof_impl,
    unbox,
)

Class = TypeVar("Class", bound=type)


class RecordType(types.Type):
    def __init__(self, cls: Any, fields: tuple[types.Type, ...]) -> None:
        self.cls, self.fields = cls, fields
        digest = hashlib.sha256(repr((cls.__module__, fields)).encode()).hexdigest()
        super().__init__(f"{cls.__name__}_{digest[:8]}")

    @property
    def key(self) -> Any:
        return self.cls, self.fields

    @property
    def contents(self) -> types.Type:
        return types.Tuple(self.fields)


def record(cls: Class) -> Class:
    """Mark a NamedTuple as a record. Its fields may be records too."""
    typeof_impl.register(cls)(lambda value, c: RecordType(cls, tuple(typeof_impl(v, c) for v in value)))
    return cls


def registers(**kinds: type) -> Callable[[], Any]:
    """A maker of named numbers, zero at first, that kernels can change in place.

    >>> now = registers(moves=int, score=float)()
    >>> now.moves += 2
    >>> int(now.moves)
    2
    """
    dtype = np.dtype((np.record, list(kinds.items())), align=True)
    return lambda: np.zeros(1, dtype)[0]


register_model(RecordType)(models.OpaqueModel)


@unbox(RecordType)
def _unpack(kind: RecordType, value: Any, c: Any) -> NativeValue:
    native = c.unbox(kind.contents, value)
    slot = cgutils.alloca_once_value(c.builder, native.value)
    return NativeValue(c.builder.bitcast(slot, cgutils.voidptr_t), native.is_error, native.cleanup)


@infer_getattr
class _Fields(AttributeTemplate):
    key = RecordType

    def generic_resolve(self, kind: RecordType, name: str) -> types.Type | None:  # type: ignore[override, unused-ignore]
        return dict(zip(kind.cls._fields, kind.fields, strict=True)).get(name)


@lower_getattr_generic(RecordType)
def _read_field(context: Any, builder: Any, kind: RecordType, pointer: Any, name: str) -> Any:
    contents = builder.bitcast(pointer, context.get_value_type(kind.contents).as_pointer())
    return _load_constant(builder, cgutils.gep_inbounds(builder, contents, 0, kind.cls._fields.index(name)))


def _load_constant(builder: Any, pointer: Any) -> Any:
    """Word by word, each marked as never changing, so that LLVM drops those unused and hoists the rest."""
    kind = pointer.type.pointee
    if not isinstance(kind, ir.Aggregate):
        word = builder.load(pointer)
        word.set_metadata("invariant.load", builder.module.add_metadata([]))
        return word
    value = ir.Constant(kind, ir.Undefined)
    for i in range(len(kind.elements)):
        part = _load_constant(builder, cgutils.gep_inbounds(builder, pointer, 0, i))
        value = builder.insert_value(value, part, i)
    return value
