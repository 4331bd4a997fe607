package dev.firn.loadtests.fault;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.planner.plan.Lists;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class PatchTest {
    @Test
    void everyPatchStillFindsItsCode() throws IOException {
        List<Patch> all = Lists.concat(Patch.HOOKS, Lists.map(List.of(Safeguard.values()), Safeguard::removal));

        assertThat(Patch.apply(all)).hasSize(5);
    }
}
