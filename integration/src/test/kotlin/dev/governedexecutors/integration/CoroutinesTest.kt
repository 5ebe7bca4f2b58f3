package dev.governedexecutors.integration

import dev.governedexecutors.autoconfigure.Governed
import java.util.concurrent.RejectedExecutionException
import kotlinx.coroutines.CompletableDeferred
import kotlinx.coroutines.CoroutineStart
import kotlinx.coroutines.asCoroutineDispatcher
import kotlinx.coroutines.async
import kotlinx.coroutines.awaitAll
import kotlinx.coroutines.launch
import kotlinx.coroutines.runBlocking
import org.assertj.core.api.Assertions.assertThat
import org.junit.jupiter.api.Test
import org.junit.jupiter.params.ParameterizedTest
import org.junit.jupiter.params.provider.ValueSource

/** The manual's recipe for coroutines, and its reason not to make a dispatcher of a pool. */
class CoroutinesTest {
    class Market {
        val open = CompletableDeferred<Unit>()

        suspend fun price(symbol: String): Long {
            open.await()
            return symbol.length.toLong()
        }
    }

    open class Quotes(private val market: Market) {
        @Governed("quotes")
        open suspend fun quote(symbol: String): Long = market.price(symbol)
    }

    @Test
    fun everyCoroutineGetsItsResultOrARefusal() {
        val application = App.with(Market::class.java, Quotes::class.java)
        App.start(application, "executors.pools.quotes.max-size=20", "executors.pools.quotes.max-wait=1h").use { app ->
            val quotes = app.bean(Quotes::class.java)
            val results = runBlocking {
                val all = List(500) { async(start = CoroutineStart.UNDISPATCHED) { runCatching { quotes.quote("A") } } }
                assertThat(app.pool("quotes").snapshot().active()).isEqualTo(20)
                app.bean(Market::class.java).open.complete(Unit)
                all.awaitAll()
            }

            assertThat(results.count { it.isSuccess }).isEqualTo(120)
            assertThat(results.count { it.exceptionOrNull() is RejectedExecutionException }).isEqualTo(380)
        }
    }

    /** A resumption that was discarded would leave its coroutine suspended for ever. */
    @ParameterizedTest
    @ValueSource(strings = ["abort", "discard"])
    fun aDispatcherCancelsACoroutineWhoseResumptionIsRefusedAndItsScopeHearsNothing(policy: String) {
        App.start(App.with(), "executors.pools.work.rejection-policy=$policy").use { app ->
            val answer = CompletableDeferred<Unit>()
            var finished = false
            runBlocking {
                val job = launch(app.pool("work").asCoroutineDispatcher(), CoroutineStart.UNDISPATCHED) {
                    answer.await()
                    finished = true
                }
                val full = app.fill("work")
                answer.complete(Unit)
                full.open()
                job.join()
                assertThat(job.isCancelled).isTrue()
            }

            assertThat(finished).isFalse()
        }
    }
}
