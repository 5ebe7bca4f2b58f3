package dev.governedexecutors.internal.collections;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SortedQueueTest {

    @ParameterizedTest
    @ValueSource(ints = {3, 100, 1_000_000})
    void itAgreesWithASortedListUnderRandomChanges(int keys) {
        Random random = new Random(keys);
        SortedQueue<Integer> queue = new SortedQueue<>();
        List<SortedQueue.Node<Integer>> model = new ArrayList<>();

        for (int step = 0; step < 5_000; step++) {
            if (model.isEmpty() || random.nextInt(100) < (step / 500 % 2 == 0 ? 65 : 35)) {
                SortedQueue.Node<Integer> node = new SortedQueue.Node<>(step, random.nextInt(keys));
                queue.add(node);
                model.add(node);
                model.sort(Comparator.comparingLong(SortedQueue.Node::key));
            } else {
                queue.remove(model.remove(random.nextInt(model.size())));
            }

            long key = random.nextInt(keys);
            int split = (int) model.stream().filter(node -> node.key() < key).count();
            int any = random.nextInt(model.size() + 1) - 1;
            assertThat(Arrays.asList(queue.size(), queue.first(), queue.last(), queue.ceiling(key), queue.lower(key)))
                    .containsExactly(
                            model.size(),
                            at(model, 0),
                            at(model, model.size() - 1),
                            at(model, split),
                            at(model, split - 1));
            assertThat(any < 0 ? queue.first() : queue.after(model.get(any))).isEqualTo(at(model, any + 1));
        }
    }

    private static Integer at(List<SortedQueue.Node<Integer>> model, int index) {
        return index >= 0 && index < model.size() ? model.get(index).value() : null;
    }
}
