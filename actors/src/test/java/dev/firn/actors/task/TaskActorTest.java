package dev.firn.actors.task;

import static org.assertj.core.api.Assertions.assertThat;

import akka.actor.typed.ActorRef;
import dev.firn.actors.messaging.Address;
import dev.firn.actors.messaging.Await;
import dev.firn.actors.node.FakeQueries;
import dev.firn.actors.node.Rig;
import dev.firn.actors.protocol.Lifecycle;
import dev.firn.actors.protocol.Message;
import dev.firn.actors.protocol.TaskMessage;
import dev.firn.actors.protocol.TaskRun;
import dev.firn.actors.protocol.TaskRun.State;
import dev.firn.actors.time.ManualClock;
import dev.firn.actors.work.TaskRunner;
import dev.firn.planner.catalog.OptionKey;
import dev.firn.planner.catalog.StoredOptions;
import dev.firn.planner.catalog.TaskDefinition;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.Problem;
import dev.firn.planner.time.Ticks;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class TaskActorTest {
    private static final long START = ManualClock.START;

    @RegisterExtension
    final Rig rig = new Rig();

    private final List<TaskRunner.Order> orders = new CopyOnWriteArrayList<>();
    private volatile CompletableFuture<Boolean> gate = CompletableFuture.completedFuture(true);

    private final TaskRunner runner = new TaskRunner() {
        @Override
        public TaskRun.Outcome run(Order order, CompletionStage<?> cancelled) {
            CompletableFuture<Boolean> opens = gate.copy();
            orders.add(order);
            return Await.answer(opens, cancelled)
                    ? new TaskRun.Outcome(true, null, null, null)
                    : TaskRun.Outcome.of(true, new Problem(ErrorCode.DIVISION_BY_ZERO, "No.", null));
        }

        @Override
        public boolean isDue(String task) {
            return false;
        }
    };

    @BeforeEach
    void supplyRunner() {
        rig.tasks().runWith(runner);
    }

    private String everyMinute(StoredOptions options) {
        StoredOptions all = options.with(OptionKey.SCHEDULE, "1 MINUTE");
        String id = rig.add(FakeQueries.object(
                "T", new TaskDefinition(false, "", null, List.of(), all, TaskDefinition.State.NEW).resumed(START)));
        rig.tasks().active(List.of(id));
        return id;
    }

    /** Waits for these rows of the history, each a state and the minute for which it was scheduled. */
    private void awaitHistory(String... rows) {
        Rig.eventually()
                .untilAsserted(() -> assertThat(rig.histories().read(TaskRun.TASKS, 0, run -> true, 100).stream()
                                .distinct()
                                .map(run -> run.state() + " "
                                        + (run.occasion().scheduledAt() - START) / (60 * Ticks.SECOND)))
                        .containsExactlyInAnyOrder(rows));
    }

    private void awaitOrders(int count) {
        Rig.eventually().until(() -> orders.size() == count);
    }

    @Test
    void skipsWhatComesDueDuringARunAndMakesUpOnlyTheLastMissedTime() {
        gate = new CompletableFuture<>();
        everyMinute(StoredOptions.NONE);
        rig.clock.advanceSeconds(60);
        awaitOrders(1);
        rig.clock.advanceSeconds(60);
        awaitHistory("SKIPPED 2");
        gate.complete(true);
        awaitHistory("SUCCEEDED 1", "SKIPPED 2");

        rig.restart();
        rig.clock.advanceSeconds(600);
        supplyRunner();
        awaitHistory("SUCCEEDED 1", "SKIPPED 2", "SKIPPED 3", "SUCCEEDED 12");
    }

    @Test
    void keepsItsScheduleWhateverStartsItAgain() {
        Address<TaskMessage> task = Address.task(everyMinute(StoredOptions.NONE));
        rig.network = (to, message) -> message instanceof Lifecycle.Wake ? 0 : 1;
        rig.crash(task);
        rig.awaitIdle(task);
        rig.clock.advanceSeconds(60);
        awaitHistory("SUCCEEDED 1");
    }

    @Test
    void aRunThatACrashInterruptsIsNeitherRepeatedNorRetried() {
        gate = new CompletableFuture<>();
        String task = everyMinute(StoredOptions.NONE.with(OptionKey.RETRIES, 3L).with(OptionKey.TASK_FAILURES, 1L));
        rig.clock.advanceSeconds(60);
        awaitOrders(1);
        gate = CompletableFuture.completedFuture(true);
        rig.crash(Address.task(task));
        awaitHistory("FAILED 1");
        rig.clock.advanceSeconds(60);
        awaitHistory("FAILED 1", "SUCCEEDED 2");
        assertThat(orders).hasSize(2);
    }

    @Test
    void aStoppingNodeLetsItsRunEndAndLeavesTheNextToAnother() {
        String task = everyMinute(StoredOptions.NONE);
        gate = new CompletableFuture<>();
        rig.tasks().execute(task, false, null, false, Rig.NEVER);
        rig.tasks().execute(task, false, null, false, Rig.NEVER);
        rig.tasks().drain(Duration.ZERO);
        gate.complete(true);
        rig.tasks().drain(Duration.ofMinutes(1));
        rig.restart();
        assertThat(orders).hasSize(1);
        supplyRunner();
        rig.tasks().active(List.of(task));
        awaitHistory("SUCCEEDED 0", "SUCCEEDED 0");
    }

    @Test
    void aStaleCopyDoesNotRunWhatItsSuccessorRuns() {
        String task = everyMinute(StoredOptions.NONE);
        ActorRef<Message> stale = rig.abandon(Address.task(task));
        rig.tasks().active(List.of(task));
        rig.clock.advanceSeconds(60);
        rig.probe().expectTerminated(stale);
        awaitHistory("SUCCEEDED 1");
        assertThat(orders).hasSize(1);
    }

    @Test
    void aRepeatedExecuteRunsOnceAndQueuesBehindAnother() {
        String task = everyMinute(StoredOptions.NONE);
        rig.network = (to, message) -> message instanceof TaskMessage.Execute ? 3 : 1;
        gate = new CompletableFuture<>();
        rig.tasks().execute(task, false, null, false, Rig.NEVER);
        rig.tasks().execute(task, false, null, false, Rig.NEVER);
        assertThat(rig.tasks().active(List.of(task)))
                .extracting(TaskRun::state)
                .containsExactly(State.EXECUTING, State.SCHEDULED);
        gate.complete(true);
        assertThat(rig.tasks().execute(task, false, null, true, Rig.NEVER)).isEmpty();
        assertThat(orders).hasSize(3);
    }

    @Test
    void failuresInARowSuspendItAndResumingCountsAfresh() {
        gate = CompletableFuture.completedFuture(false);
        String task = everyMinute(StoredOptions.NONE.with(OptionKey.TASK_FAILURES, 2L));
        rig.clock.advanceSeconds(60);
        awaitHistory("FAILED 1");
        rig.clock.advanceSeconds(60);
        awaitHistory("FAILED 1", "FAILED_AND_AUTO_SUSPENDED 2");
        TaskDefinition suspended =
                TaskDefinition.of(rig.catalogs().current().byId(task).orElseThrow());
        assertThat(suspended.state().reason()).isEqualTo("SUSPENDED_DUE_TO_ERRORS");

        rig.redefine(task, suspended.resumed(rig.clock.advanceSeconds(180)));
        rig.clock.advanceSeconds(60);
        awaitHistory("FAILED 1", "FAILED_AND_AUTO_SUSPENDED 2", "FAILED 6");
    }
}
