package dev.governedexecutors.internal.limiter;

import dev.governedexecutors.internal.queue.TaskOptions;
import dev.governedexecutors.spi.Acceptance;

/** Asks whether there is room. It is judged, refused and made to wait like any ticket, but takes no slot or place. */
final class RoomRequest extends Ticket {
    static final TaskOptions OPTIONS = TaskOptions.NONE.withAcceptance(Acceptance.RESERVED);

    RoomRequest() {
        super(OPTIONS);
    }
}
