package dev.firn.loadtests.fault;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * A change to the code of one of Firn's methods.
 *
 * @param type the class, in the JVM's spelling
 */
record Patch(String type, String method, Consumer<InsnList> edit) {
    private static final String STORE = "dev/firn/persistence/store/FolderStore";

    /** The calls through which the {@link FaultAgent} acts. */
    static final List<Patch> HOOKS = List.of(
            new Patch(
                    "dev/firn/actors/time/SystemClock",
                    "machineTime",
                    code -> code.insertBefore(
                            first(code, one -> one.getOpcode() == Opcodes.LRETURN), call("skewed", "(J)J"))),
            new Patch("dev/firn/runtime/frontend/cli/serve/ServeCommand", "serve", code -> {
                code.insert(call("serving", "(Ldev/firn/runtime/embedded/Instance;)V"));
                code.insert(new VarInsnNode(Opcodes.ALOAD, 1));
            }),
            new Patch(STORE, "keep", code -> {
                code.insert(call("keeping", "(Ljava/nio/file/Path;)V"));
                code.insert(new VarInsnNode(Opcodes.ALOAD, 1));
            }),
            new Patch(STORE, "borrow", code -> code.insert(call("using", "()V"))),
            new Patch(STORE, "list", code -> code.insert(call("using", "()V"))),
            new Patch(STORE, "delete", code -> code.insert(call("using", "()V"))));

    private static AbstractInsnNode call(String hook, String descriptor) {
        return new MethodInsnNode(Opcodes.INVOKESTATIC, "dev/firn/loadtests/fault/FaultAgent", hook, descriptor);
    }

    static AbstractInsnNode first(InsnList code, Predicate<AbstractInsnNode> wanted) {
        return Stream.of(code.toArray()).filter(wanted).findFirst().orElseThrow();
    }

    /** The changed classes by name. It throws if the code that a patch is for has moved, so that no fault goes missing. */
    static Map<String, byte[]> apply(List<Patch> patches) throws IOException {
        Map<String, byte[]> classes = new HashMap<>();
        for (Patch patch : patches) {
            ClassNode type = new ClassNode();
            (classes.containsKey(patch.type) ? new ClassReader(classes.get(patch.type)) : new ClassReader(patch.type))
                    .accept(type, 0);
            patch.edit.accept(type.methods.stream()
                    .filter(method -> method.name.equals(patch.method))
                    .findFirst()
                    .orElseThrow(() -> new IllegalStateException(patch.type + " has no method " + patch.method))
                    .instructions);
            ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
            type.accept(writer);
            classes.put(patch.type, writer.toByteArray());
        }
        return classes;
    }
}
