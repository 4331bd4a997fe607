package dev.firn.loadtests.fault;

import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/** A part of the protocol that a run can take out of its nodes, to show that the checker notices. */
public enum Safeguard {
    /** Without it, a table may stamp a commit at or below an instant that has been read. */
    SEAL,
    /** Without it, the journal acknowledges the events of a writer that another has replaced. */
    FENCE;

    Patch removal() {
        return switch (this) {
            case SEAL -> new Patch("dev/firn/actors/table/Timeline", "read", Safeguard::leaveFloorAlone);
            case FENCE -> new Patch("dev/firn/persistence/journal/Postgres", "settle", Safeguard::alwaysAccept);
        };
    }

    private static void leaveFloorAlone(InsnList code) {
        AbstractInsnNode store = Patch.first(
                code,
                one -> one instanceof FieldInsnNode field
                        && field.getOpcode() == Opcodes.PUTFIELD
                        && field.name.equals("floor"));
        code.insertBefore(store, new InsnNode(Opcodes.POP2));
        code.set(store, new InsnNode(Opcodes.POP));
    }

    private static void alwaysAccept(InsnList code) {
        code.insert(new VarInsnNode(Opcodes.ISTORE, 1));
        code.insert(new InsnNode(Opcodes.ICONST_1));
    }
}
