package dev.firn.planner.function.library;

import dev.firn.planner.function.Arithmetic;
import dev.firn.planner.function.Literals;
import dev.firn.planner.function.emit.Kernel;
import dev.firn.planner.function.value.Values;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.type.Width;
import java.math.BigInteger;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;

/** Whole numbers as two's complement bits. */
final class BitFunctions {
    private static final int BITS = 128;

    private BitFunctions() {}

    static FunctionFamily family() {
        FunctionFamily f = new FunctionFamily("Bits");
        bitwise(f, "BITAND BIT_AND", "The bits set in both.", "($0 & $1)", BigInteger::and);
        bitwise(f, "BITOR BIT_OR", "The bits set in either.", "($0 | $1)", BigInteger::or);
        bitwise(f, "BITXOR BIT_XOR", "The bits set in exactly one.", "xor($0, $1)", BigInteger::xor);
        f.rule(
                "BITNOT BIT_NOT",
                "number x",
                "Every bit flipped.",
                call -> Arithmetic.apply("-", Literals.number(-1), whole(call, 0)));
        shift(f, "BITSHIFTLEFT BIT_SHIFTLEFT", "The bits moved n places to the left.", BigInteger::shiftLeft);
        shift(
                f,
                "BITSHIFTRIGHT BIT_SHIFTRIGHT",
                "The bits moved n places to the right, keeping the sign.",
                BigInteger::shiftRight);
        shift(
                f,
                "GETBIT",
                "Bit n, counted from 0 at the low end.",
                (x, n) -> x.shiftRight(n).and(BigInteger.ONE));
        return f;
    }

    static Expr whole(CallSite call, int index) {
        return call.cast(call.arg(index), SqlType.INTEGER);
    }

    private static void bitwise(
            FunctionFamily f, String names, String description, String sql, BinaryOperator<BigInteger> operation) {
        Kernel kernel = Kernel.strict(
                FunctionFamily.main(names),
                in -> operation.apply(in.number(0).toBigInteger(), in.number(1).toBigInteger()));
        f.rule(
                names,
                "number x, number y",
                description,
                call -> kernel.behind(
                        call.settings(),
                        SqlType.INTEGER,
                        List.of(whole(call, 0), whole(call, 1)),
                        (width, self) -> width == Width.NARROW ? sql : self));
    }

    private static void shift(
            FunctionFamily f, String names, String description, BiFunction<BigInteger, Integer, BigInteger> operation) {
        Kernel kernel = Kernel.strict(FunctionFamily.main(names), in -> {
            if (in.integer(1) < 0 || in.integer(1) >= BITS) {
                throw Values.invalid("A bit's place is from 0 to 127, not " + in.number(1));
            }
            return operation.apply(in.number(0).toBigInteger(), in.integer(1));
        });
        f.rule(
                names,
                "number x, int n",
                description,
                call -> call.with(whole(call, 0), call.arg(1)).java(kernel, SqlType.INTEGER));
    }
}
