"""A vector of numbers as a Numba value, so that a kernel treats many rows in each statement.

Numba's own vectoriser takes innermost loops only, and sends every partial result through memory.
These vectors stay in registers, and LLVM splits them to fit whichever processor it finds.
Arithmetic and comparisons work between two vectors, and between a vector and a number.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import binding, ir
from numba import extending, types
from numba.core import cgutils, codegen, config

_FEATURES = codegen.get_host_cpu_features() if config.CPU_FEATURES is None else config.CPU_FEATURES

# Rows are kept in blocks of this many.
LANES = 64
# A loop that holds several vectors takes a strip of a block at a time: an eighth of the registers,
# which on AVX2 and on ARM is 16 numbers. With more it would keep its sums on the stack.
STRIP = LANES if "+avx512f" in _FEATURES else 16

# A short float is a float32 with no sign and without this many of its last bits, kept as a uint16.
SHORTENING = 15

# Arithmetic is not "fast", which assumes that there is no NaN: NaN marks a missing cell.
_FUSED = ("contract",)
_APPROXIMATE = ("fast",)
_INT32 = ir.IntType(32)

intrinsic: Callable[[Any], Any] = extending.intrinsic


class Lanes(types.Type):  # type: ignore[misc]
    def __init__(self, dtype: Any, count: int) -> None:
        self.dtype, self.count = dtype, count
        super().__init__(name=f"Lanes({dtype}, {count})")


@extending.register_model(Lanes)
class _LanesModel(extending.models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, lanes: Lanes) -> None:
        element = manager.lookup(lanes.dtype).get_value_type()
        super().__init__(manager, lanes, ir.VectorType(element, lanes.count))


def _first_vector(*kinds: Any) -> Any:
    return next((kind for kind in kinds if isinstance(kind, Lanes)), None)


def _widen(context: Any, builder: Any, value: Any, kind: Any, lanes: Lanes) -> Any:
    """The value as a vector: a number is copied to every lane."""
    if isinstance(kind, Lanes):
        return value
    blank = ir.Constant(context.get_value_type(lanes), ir.Undefined)
    number = context.cast(builder, value, kind, lanes.dtype)
    first = builder.insert_element(blank, number, _INT32(0))
    everywhere = ir.Constant(ir.VectorType(_INT32, lanes.count), None)
    return builder.shuffle_vector(first, blank, everywhere)


def _address(context: Any, builder: Any, kind: Any, array: Any, offset: Any, *, of: Any) -> Any:
    data = context.make_array(kind)(context, builder, array).data
    return builder.bitcast(builder.gep(data, [offset]), of.as_pointer())


def _call(builder: Any, name: str, vector: Any, flags: tuple[str, ...] = ()) -> Any:
    bits = 32 if vector.type.element == ir.FloatType() else 64
    signature = ir.FunctionType(vector.type, [vector.type])
    full_name = f"llvm.{name}.v{vector.type.count}f{bits}"
    function = cgutils.get_or_insert_function(builder.module, signature, full_name)
    return builder.call(function, [vector], fastmath=flags)


def _in_strip(dtype: Any) -> int:
    return STRIP // 2 if dtype == types.float64 else STRIP


@intrinsic
def strip_of(_: Any, array: Any) -> Any:
    """How many numbers `load` takes from an array: of float64, half a strip."""
    count = _in_strip(array.dtype)
    return types.intp(array), lambda context, *_: context.get_constant(types.intp, count)


@intrinsic
def positions(_: Any, array: Any) -> Any:
    """0, 1, 2 and so on, in the precision of an array of floats."""
    lanes = Lanes(array.dtype, _in_strip(array.dtype))
    return lanes(array), lambda context, *_: context.get_value_type(lanes)(list(range(lanes.count)))


def _loader(lanes: Callable[[Any], int]) -> Any:
    def load(_: Any, array: Any, offset: Any) -> Any:
        count = lanes(array.dtype)

        def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            vector = context.get_value_type(Lanes(array.dtype, count))
            loaded = builder.load(_address(context, builder, array, *values, of=vector), align=2)
            if not short:
                return loaded
            words = ir.VectorType(_INT32, count)
            bits = builder.shl(builder.zext(loaded, words), words([SHORTENING] * count))
            return builder.bitcast(bits, context.get_value_type(signature.return_type))

        short = array.dtype == types.uint16
        return Lanes(types.float32 if short else array.dtype, count)(array, types.intp), emit

    return intrinsic(load)


def _zeros(lanes: Callable[[Any], int]) -> Any:
    def zeros(_: Any, array: Any) -> Any:
        def emit(context: Any, _builder: Any, signature: Any, _values: Any) -> Any:
            return ir.Constant(context.get_value_type(signature.return_type), None)

        return Lanes(array.dtype, lanes(array.dtype))(array), emit

    return intrinsic(zeros)


# The numbers from an offset on, counted through a contiguous array. Unchecked. Short floats
# come as float32.
load, load_block = _loader(_in_strip), _loader(lambda _: LANES)
# Zeros in an array's precision.
zeros, block_of_zeros = _zeros(_in_strip), _zeros(lambda _: LANES)


@intrinsic
def store(_: Any, array: Any, offset: Any, vector: Any) -> Any:
    """The reverse of `load` and `load_block`."""

    def emit(context: Any, builder: Any, _: Any, values: Any) -> None:
        address = _address(context, builder, array, *values[:2], of=values[2].type)
        builder.store(values[2], address, align=4)

    return types.void(array, types.intp, Lanes(array.dtype, vector.count)), emit


@intrinsic
def prefetch(_: Any, array: Any, offset: Any) -> Any:
    """Have the cache fetch what will soon be loaded from there."""

    def emit(context: Any, builder: Any, _: Any, values: Any) -> None:
        address = _address(context, builder, array, *values, of=ir.IntType(8))
        signature = ir.FunctionType(ir.VoidType(), [address.type, _INT32, _INT32, _INT32])
        function = cgutils.get_or_insert_function(builder.module, signature, "llvm.prefetch.p0")
        builder.call(function, [address, _INT32(0), _INT32(3), _INT32(1)])

    return types.void(array, types.intp), emit


@intrinsic
def where(_: Any, mask: Any, chosen: Any, otherwise: Any) -> Any:
    """As `numpy.where`. At least one of the two choices is a vector."""
    lanes = _first_vector(chosen, otherwise)

    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        return builder.select(
            values[0],
            _widen(context, builder, values[1], chosen, lanes),
            _widen(context, builder, values[2], otherwise, lanes),
        )

    return lanes(mask, chosen, otherwise), emit


@intrinsic
def if_known(_: Any, unknown: Any, true: Any, value: Any, otherwise: Any) -> Any:
    """`where(true == true, value, otherwise)`. If `unknown` is None, just the value, at no cost."""

    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        if unknown == types.none:
            return values[2]
        return builder.select(
            builder.fcmp_ordered("==", values[1], values[1]),
            _widen(context, builder, values[2], value, true),
            _widen(context, builder, values[3], otherwise, true),
        )

    return (value if unknown == types.none else true)(unknown, true, value, otherwise), emit


@intrinsic
def counted(_: Any, counts: Any, vector: Any, wanted: Any) -> Any:
    """Byte counts, raised by one in the lanes where a vector of bytes holds the one wanted."""

    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        others = _widen(context, builder, values[2], wanted, vector)
        equal = builder.icmp_unsigned("==", values[1], others)
        return builder.add(values[0], builder.zext(equal, values[0].type))

    return counts(counts, vector, wanted), emit


@intrinsic
def as_floats(_: Any, counts: Any, array: Any) -> Any:
    """Byte counts in the array's precision."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.uitofp(values[0], context.get_value_type(signature.return_type))

    return Lanes(array.dtype, counts.count)(counts, array), emit


@intrinsic
def as_bits(_: Any, mask: Any) -> Any:
    """A block's mask as one integer, whose lowest bit is the first lane."""

    def emit(_context: Any, builder: Any, _: Any, values: Any) -> Any:
        return builder.bitcast(values[0], ir.IntType(LANES))

    return types.uint64(mask), emit


@intrinsic
def total(_: Any, vector: Any) -> Any:
    """The sum of a float32 vector's lanes."""

    def emit(_context: Any, builder: Any, _: Any, values: Any) -> Any:
        signature = ir.FunctionType(ir.FloatType(), [ir.FloatType(), values[0].type])
        name = f"llvm.vector.reduce.fadd.v{vector.count}f32"
        function = cgutils.get_or_insert_function(builder.module, signature, name)
        return builder.call(function, [ir.FloatType()(0), *values], fastmath=("reassoc",))

    return types.float32(vector), emit


def _unary(build: Callable[[Any, Any], Any]) -> Any:
    def typer(_: Any, vector: Any) -> Any:
        return vector(vector), lambda _context, builder, _signature, values: build(builder, *values)

    return intrinsic(typer)


def _root(builder: Any, vector: Any) -> Any:
    return _call(builder, "sqrt", vector, _APPROXIMATE)


def _inverse_root(builder: Any, vector: Any) -> Any:
    ones = ir.Constant(vector.type, [1.0] * vector.type.count)
    return builder.fdiv(ones, _root(builder, vector), flags=_APPROXIMATE)


@intrinsic
def allow_rough_roots(_: Any) -> Any:
    """Let the roots in the kernel that calls this be good to three digits only, and quick."""

    def emit(_context: Any, builder: Any, _signature: Any, _values: Any) -> None:
        # x86 estimates to 12 bits, and ARM to 8, which one step of Newton's doubles.
        steps = int(not binding.get_process_triple().startswith("x86"))
        # llvmlite checks attributes against a list that lacks this one. Inlining would drop it.
        wanted = "noinline", f'"reciprocal-estimates"="vec-sqrtf:{steps}"'
        set.update(builder.function.attributes, wanted)

    return types.void(), emit


# The roots take no NaN, and in float32 may be off in the last digit.
root = _unary(_root)
inverse_root = _unary(_inverse_root)
magnitude = _unary(lambda builder, vector: _call(builder, "fabs", vector))


def _define(symbol: Any, build: Callable[[Any, Any, Any], Any], *, compares: bool = False) -> None:
    def typing(_: Any) -> Any:
        def result(left: Any, right: Any) -> Any:
            lanes = _first_vector(left, right)
            return Lanes(types.boolean, lanes.count) if lanes and compares else lanes

        return result

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        lanes = _first_vector(*signature.args)
        operands = zip(values, signature.args, strict=True)
        return build(builder, *(_widen(context, builder, *operand, lanes) for operand in operands))

    extending.type_callable(symbol)(typing)
    for operands in (Lanes, Lanes), (Lanes, types.Number), (types.Number, Lanes):
        extending.lower_builtin(symbol, *operands)(emit)


_define(operator.add, lambda builder, a, b: builder.fadd(a, b, flags=_FUSED))
_define(operator.sub, lambda builder, a, b: builder.fsub(a, b, flags=_FUSED))
_define(operator.mul, lambda builder, a, b: builder.fmul(a, b, flags=_FUSED))
_define(operator.truediv, lambda builder, a, b: builder.fdiv(a, b))
_define(operator.eq, lambda builder, a, b: builder.fcmp_ordered("==", a, b), compares=True)
_define(operator.lt, lambda builder, a, b: builder.fcmp_ordered("<", a, b), compares=True)
