/**
 * Queues whose elements carry their own links. Adding and removing therefore allocate nothing, and cannot fail halfway
 * under a lock.
 */
@NullMarked
package dev.governedexecutors.internal.collections;

import org.jspecify.annotations.NullMarked;
