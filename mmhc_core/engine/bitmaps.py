"""Bitmaps of rows, and the few machine instructions on them that numba has no name for."""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

LANES = 8  # 64-bit words handled at once; LLVM splits the vector on narrower processors


def aligned_words(rows: int, words: int) -> np.ndarray:
    """Uninitialised bitmaps that start on a cache line."""
    spare = np.empty(rows * words + LANES, np.uint64)
    start = -spare.ctypes.data % (8 * LANES) // 8
    return spare[start : start + rows * words].reshape(rows, words)


def _instruction(typing: Callable[..., Any]) -> Callable[..., Any]:
    """An intrinsic: kernels call it without the first argument."""
    return intrinsic(typing)


def _and_popcount(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    word = ir.IntType(64)
    vector = ir.VectorType(word, LANES)
    arrays = [
        context.make_array(kind)(context, builder, value)
        for kind, value in zip(signature.args, values, strict=True)
    ]
    first, second, *out = (builder.bitcast(array.data, vector.as_pointer()) for array in arrays)

    def call(name: str, result: Any, operand: Any) -> Any:
        kind = ir.FunctionType(result, [vector])
        function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}.v{LANES}i64")
        return builder.call(function, [operand])

    total = cgutils.alloca_once_value(builder, ir.Constant(vector, None))
    with cgutils.for_range(builder, builder.udiv(arrays[0].nitems, word(LANES))) as loop:
        left, right = (builder.load(builder.gep(start, [loop.index]), align=8) for start in (first, second))
        both = builder.and_(left, right)
        for start in out:
            builder.store(both, builder.gep(start, [loop.index]), align=8)
        builder.store(builder.add(builder.load(total), call("ctpop", vector, both)), total)
    return call("vector.reduce.add", word, builder.load(total))


@_instruction
def count_both(_: Any, first: Any, second: Any) -> Any:
    """The number of bits set in both bitmaps."""
    return types.uint64(first, second), _and_popcount


@_instruction
def store_both(_: Any, first: Any, second: Any, out: Any) -> Any:
    """As `count_both`, and writes the AND of the two to `out`."""
    return types.uint64(first, second, out), _and_popcount


@_instruction
def match_64(_: Any, codes: Any, start: Any, level: Any) -> Any:
    """One bit for each of `codes[start:start + 64]`, set where it equals `level`."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vector = ir.VectorType(ir.IntType(8), 64)
        data = context.make_array(signature.args[0])(context, builder, values[0]).data
        chunk = builder.load(builder.bitcast(builder.gep(data, [values[1]]), vector.as_pointer()), align=1)
        one = builder.insert_element(ir.Constant(vector, None), values[2], ir.IntType(32)(0))
        repeated = builder.shuffle_vector(one, one, ir.Constant(ir.VectorType(ir.IntType(32), 64), None))
        return builder.bitcast(builder.icmp_unsigned("==", chunk, repeated), ir.IntType(64))

    return types.uint64(codes, types.int64, types.uint8), generate
