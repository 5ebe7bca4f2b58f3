/** Answers a refusal with 503, reads deadline headers, and connects MVC's asynchronous requests to pools. */
@NullMarked
package dev.governedexecutors.autoconfigure.internal.web;

import org.jspecify.annotations.NullMarked;
