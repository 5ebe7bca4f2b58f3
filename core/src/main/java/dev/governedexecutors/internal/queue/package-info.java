/**
 * Who is next: by key, priority, tenant and arrival. Apart from {@code KeyTable}, nothing here is thread-safe, and the
 * limiter's lock guards it. A method that allocates does so before it changes anything.
 */
@NullMarked
package dev.governedexecutors.internal.queue;

import org.jspecify.annotations.NullMarked;
