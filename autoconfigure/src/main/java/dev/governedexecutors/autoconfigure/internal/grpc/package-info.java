/** Refusals and start-up checks for Spring gRPC. */
@NullMarked
package dev.governedexecutors.autoconfigure.internal.grpc;

import org.jspecify.annotations.NullMarked;
