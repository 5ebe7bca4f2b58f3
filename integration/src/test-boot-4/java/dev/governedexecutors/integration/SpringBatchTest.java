package dev.governedexecutors.integration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.governedexecutors.GovernedExecutor;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.ExitStatus;
import org.springframework.batch.core.job.builder.JobBuilder;
import org.springframework.batch.core.job.parameters.JobParameters;
import org.springframework.batch.core.launch.JobOperator;
import org.springframework.batch.core.listener.StepExecutionListener;
import org.springframework.batch.core.partition.support.SimplePartitioner;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.batch.core.step.Step;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.batch.core.step.builder.StepBuilder;
import org.springframework.batch.infrastructure.item.ItemProcessor;
import org.springframework.batch.infrastructure.item.ItemReader;
import org.springframework.batch.infrastructure.item.ItemWriter;
import org.springframework.batch.infrastructure.item.support.ListItemReader;
import org.springframework.batch.infrastructure.repeat.RepeatStatus;
import org.springframework.core.task.AsyncTaskExecutor;
import org.springframework.transaction.PlatformTransactionManager;

/** The manual's recipe for Spring Batch. */
class SpringBatchTest {
    private final App app =
            App.start(App.with(), "features=batch,jdbc", "spring.config.additional-location=classpath:batch.yml");
    private final JobRepository repository = app.bean(JobRepository.class);
    private final PlatformTransactionManager transactions = app.bean(PlatformTransactionManager.class);
    private final AsyncTaskExecutor items = app.context().getBean("items", AsyncTaskExecutor.class);

    static class CountsFailures implements StepExecutionListener {
        @Override
        public ExitStatus afterStep(StepExecution step) {
            step.getFailureExceptions().forEach(GovernedExecutor::markCurrentTaskFailed);
            return step.getExitStatus();
        }
    }

    @AfterEach
    void stop() {
        app.close();
    }

    private BatchStatus run(Step step) throws Exception {
        return app.bean(JobOperator.class)
                .start(new JobBuilder("job", repository).start(step).build(), new JobParameters())
                .getStatus();
    }

    @Test
    void aChunkThatIsLargerThanTheQueueWaitsForRoom() throws Exception {
        List<Integer> numbers = IntStream.range(0, 1_500).boxed().toList();
        Queue<Integer> written = new ConcurrentLinkedQueue<>();
        ItemReader<Integer> reader = new ListItemReader<>(numbers);
        ItemWriter<Integer> writer = chunk -> written.addAll(chunk.getItems());
        ItemProcessor<Integer, Integer> processor = number -> {
            // The first items hold their slots until the queue is full.
            App.until(() -> number >= 8 || app.pool("items").snapshot().tasks().submitted() >= 108);
            return number;
        };
        Step step = new StepBuilder("import", repository)
                .<Integer, Integer>chunk(500)
                .transactionManager(transactions)
                .reader(reader)
                .processor(processor)
                .writer(writer)
                .taskExecutor(items)
                .build();

        assertThat(run(step)).isEqualTo(BatchStatus.COMPLETED);
        assertThat(written).containsExactlyElementsOf(numbers);
        assertThat(app.tasks("items").succeeded()).isEqualTo(1_500);
    }

    @ParameterizedTest
    @CsvSource({"true, 1", "false, 0"})
    void aFailedPartitionCountsOnlyWithTheListener(boolean listens, int failed) throws Exception {
        Step worker = new StepBuilder("worker", repository)
                .tasklet(
                        (contribution, chunk) -> {
                            if (chunk.getStepContext().getStepName().endsWith("partition0")) {
                                throw new IllegalStateException("This partition fails.");
                            }
                            return RepeatStatus.FINISHED;
                        },
                        transactions)
                .listener(listens ? new CountsFailures() : new StepExecutionListener() {})
                .build();

        assertThat(run(new StepBuilder("manager", repository)
                        .partitioner("worker", new SimplePartitioner())
                        .step(worker)
                        .gridSize(4)
                        .taskExecutor(items)
                        .build()))
                .isEqualTo(BatchStatus.FAILED);
        assertThat(app.tasks("items").failed()).isEqualTo(failed);
        assertThat(app.tasks("items").succeeded()).isEqualTo(4 - failed);
    }
}
