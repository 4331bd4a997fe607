package dev.firn.runtime.statement;

import dev.firn.planner.syntax.Access;
import dev.firn.planner.syntax.Dml;
import dev.firn.planner.syntax.MultiTableInsert;
import dev.firn.planner.syntax.Statement;
import dev.firn.planner.syntax.Transfer;
import dev.firn.runtime.session.Claim;
import dev.firn.runtime.session.OperationContext;
import dev.firn.runtime.transaction.Transaction;
import java.util.List;
import java.util.Optional;

/** When each kind of statement takes its {@link Claim}. One that only reads takes none, and so writes nothing. */
final class Claims {
    private static final List<Class<? extends Statement>> WITHOUT_LASTING_EFFECT = List.of(
            Statement.Select.class,
            Statement.Explain.class,
            Statement.ExplainDynamicTable.class,
            Statement.Show.class,
            Statement.Describe.class,
            Access.Listing.class,
            Transfer.ListFiles.class,
            Statement.Use.class,
            Statement.UseRole.class,
            Access.UseSecondaryRoles.class,
            Statement.SetVariables.class,
            Statement.UnsetVariables.class,
            Statement.AlterSession.class,
            Statement.Transaction.class,
            Statement.Chain.class);

    private Claims() {}

    /** A write with a commit of its own claims just before that, so that one which a crash cuts short can run again. */
    static void beforeRunning(OperationContext context, Statement statement) {
        Claim claim = context.submission().claim();
        Optional<Transaction> open = context.session().transaction();
        if (statement == Statement.Transaction.COMMIT) {
            open.filter(transaction -> !transaction.isEmpty())
                    .ifPresentOrElse(writes -> claim.beforeCommit(), claim::check);
        } else if (changesRows(statement)) {
            open.ifPresent(transaction -> claim.beforeCommit());
        } else if (WITHOUT_LASTING_EFFECT.stream().noneMatch(kind -> kind.isInstance(statement))) {
            claim.beforeEffect();
        }
    }

    static boolean changesRows(Statement statement) {
        return statement instanceof Dml
                || statement instanceof MultiTableInsert
                || statement instanceof Transfer.CopyIntoTable;
    }
}
