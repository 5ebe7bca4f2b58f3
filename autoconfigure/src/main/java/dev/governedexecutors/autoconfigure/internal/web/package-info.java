/** Answers a refusal with 503 and Retry-After. */
@NullMarked
package dev.governedexecutors.autoconfigure.internal.web;

import org.jspecify.annotations.NullMarked;
