package dev.governedexecutors.autoconfigure.internal.observed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.util.concurrent.Semaphore;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.junit.jupiter.api.Test;

class JettyLibraryTest {
    @Test
    void aPoolIsFullAlthoughItsReservedThreadsAreIdle() throws Exception {
        QueuedThreadPool pool = new QueuedThreadPool(8, 8);
        pool.setReservedThreads(1);
        Semaphore dependency = new Semaphore(0);
        pool.start();
        try {
            // The first try starts the reserved thread.
            pool.tryExecute(() -> {});
            await().until(() -> pool.getIdleThreads() == 7 && pool.getUtilizedThreads() == 0);
            for (int i = 0; i < 20; i++) {
                pool.execute(dependency::acquireUninterruptibly);
            }
            await().until(() -> dependency.getQueueLength() == 7);

            assertThat(pool.getUtilizedThreads()).isEqualTo(7);
            assertThat(JettyLibrary.figuresOf(pool)).isEqualTo(new Figures(8, 8, 13));
        } finally {
            dependency.release(20);
            pool.stop();
        }
    }
}
