package dev.governedexecutors.integration

import dev.governedexecutors.autoconfigure.Governed
import java.util.concurrent.CompletableFuture
import kotlinx.coroutines.CoroutineScope
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.future.await
import kotlinx.coroutines.future.future

/** For GovernedTest. */
open class SuspendingPrices {
    @Governed("pricing")
    open suspend fun price(answer: CompletableFuture<String>): String = answer.await()
}

fun launchPrice(prices: SuspendingPrices, answer: CompletableFuture<String>): CompletableFuture<String> =
    CoroutineScope(Dispatchers.Unconfined).future { prices.price(answer) }
