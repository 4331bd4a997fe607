package dev.firn.loadtests.fault;

import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.LdcInsnNode;

/** A part of the protocol that a run can take out of its nodes, to show that the checker notices. */
public enum Safeguard {
    /** Without it, a table may stamp a commit at or below an instant that has been read. */
    SEAL,
    /** Without it, the journal appends the events of a writer that another has replaced. */
    FENCE;

    Patch removal() {
        return switch (this) {
            case SEAL -> new Patch("dev/firn/actors/table/Timeline", "seal", Safeguard::leaveFloorAlone);
            case FENCE -> new Patch("dev/firn/persistence/journal/Postgres", "offer", Safeguard::appendAnywhere);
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

    /** Stores the offered events over any that have their numbers, wherever the actor's head is. Registers stay fenced. */
    private static void appendAnywhere(InsnList code) {
        String fence = " AND heads.sequence = expected";
        LdcInsnNode sql = (LdcInsnNode) Patch.first(
                code,
                one -> one instanceof LdcInsnNode constant
                        && constant.cst.toString().contains(fence));
        String overwrite = " ON CONFLICT (actor, sequence) DO UPDATE"
                + " SET format = excluded.format, payload = excluded.payload, checksum = excluded.checksum";
        sql.cst = sql.cst
                .toString()
                .replace(fence, " AND (heads.sequence = expected OR heads.actor LIKE '%-%')")
                .replace("(TABLE accepted)),", "(TABLE accepted)" + overwrite + "),");
    }
}
