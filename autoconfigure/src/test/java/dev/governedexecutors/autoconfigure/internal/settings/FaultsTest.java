package dev.governedexecutors.autoconfigure.internal.settings;

import static dev.governedexecutors.autoconfigure.internal.settings.Written.properties;
import static dev.governedexecutors.autoconfigure.internal.settings.Written.yaml;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.InstanceOfAssertFactories.STRING;

import java.util.stream.IntStream;
import org.assertj.core.api.AbstractStringAssert;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FaultsTest {
    private static AbstractStringAssert<?> onlyFault(Written written) {
        return assertThat(written.faults()).singleElement(STRING);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            max-threads: 4                  | Did you mean max-size?
            maximumPoolSize: 4              | Did you mean max-size?
            max-szie: 4                     | Did you mean max-size?
            core-pool-size: 4               | Did you mean core-size?
            queue-size: 4                   | Did you mean queue-capacity?
            shutdown: { await-termination-period: 5s } | Did you mean shutdown-timeout?
            maxThreadPoolSize: 4            | Did you mean max-size?
            coreThreadPoolSize: 4           | Did you mean core-size?
            maxConcurrentCalls: 4           | Did you mean max-size?
            maxWaitDuration: 1s             | Did you mean max-wait?
            timeoutDuration: 1s             | Did you mean run-timeout?
            rejectedHandlerType: AbortPolicy | Did you mean rejection-policy?
            queueTimeout: 100               | Did you mean deadline?
            taskWrapperNames: [ttl]         | Did you mean task-decorators?
            colour: red                     | A pool takes kind, max-size
            pool: { max-size: 4 }           | Write max-size directly under the pool
            max-size: [4]                   | Give max-size a plain value
            keep-alive: 60                  | is 60, with no unit. Write 60s or 60ms.
            keep-alive: none                | is 'none', which is not a time
            keep-alive: '1,5s'              | is '1,5s', which is not a time
            keep-alive: 99999999999999999999d | which is not a time
            keep-alive: -5s                 | out of range
            max-size: 4.5                   | is '4.5', which is not a whole number
            queue-capacity: '1,000'         | Write digits alone
            queue-capacity: 99999999999     | out of range
            queue-capacity: -1              | There is no unbounded queue
            max-size: 0                     | Use a number from 1 to 10000
            max-size:                       | has no value
            thread-name-prefix: ' '         | has no value
            max-size: '${SIZE:}'            | has no value
            max-size: '${SIZE}'             | is '${SIZE}', with a placeholder that cannot be resolved
            task-decorators: ['${NAME}']    | placeholder that cannot be resolved
            daemon: maybe                   | Use true or false.
            rejection-policy: drop          | Use one of: abort, caller-runs, discard, discard-oldest, block.
            core-size: 9, max-size: 4       | above max-size 4
            max-size: 4, maxSize: 5         | has another value as executors.pools.mail.maxSize
            rejection-policy: blok, block-timeout: 5s | is 'blok'
            """)
    void aWrongSettingOfAPoolIsOneFaultWithItsLine(String keys, String expected) {
        Written written = yaml("executors:\n  pools:\n    fine:\n    mail: { " + keys + " }");

        onlyFault(written).startsWith("executors.pools.mail.").contains("(application.yml:4)", expected);
        assertThat(written.bind().pools().values()).map(DeclaredPool::valid).containsExactly(true, false);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            mail: { max-size: 4 }                   | Did you mean executors.pools.mail.max-size?
            mail:                                   | Did you mean executors.pools.mail?
            pool: { mail: { max-size: 4 } }         | Did you mean executors.pools.mail.max-size?
            default: { max-size: 4 }                | Did you mean executors.defaults.max-size?
            default: mail                           | Did you mean executors.default-pool?
            enable: false                           | Did you mean executors.enabled?
            enabled: flase                          | Use true or false.
            max-size: 4                             | Write max-size under executors.pools.<name>
            colour: red                             | go enabled, default-pool, default-scheduler, endpoint.writable, ungoverned, inline, observe, defaults, pools, requests.
            pools: mail                             | takes no value
            pools: { max-size: 4 }                  | Write max-size under executors.pools.<name>
            pools: { mail: 4 }                      | is a pool, and takes no value
            pools: { default-pool: mail }           | Did you mean executors.default-pool?
            pools: { defaults: { max-size: 4 } }    | Move it up to executors.defaults
            pools: [ { name: mail, max-size: 4 } ]  | is a list
            pools: { month.end: { max-size: 4 } }   | if it is month.end, write month-end
            pools: { '[a.b]': { max-size: 4 } }     | Use a-z, digits and dashes
            pools: { büro: { max-size: 4 } }        | executors.pools.büro (application.yml:1) has a name that
            pools: { a: , my pool: {} }              | Use a-z, digits and dashes
            pools: { my pool: }                     | Use a-z, digits and dashes
            pools: { a-b: , aB: { max-size: 4 } }   | is the same pool as a-b
            default-pool: mial, pools: { mail: }    | Did you mean mail?
            default-pool: mail                      | Declare executors.pools.mail
            defaults: { max-threads: 4 }            | Did you mean max-size?
            defaults: { max-size: 0 }               | executors.defaults.max-size (application.yml:1) is 0
            defaults: { max-size: 0 }, pools: { a: , b: }          | executors.defaults.max-size
            """)
    void aWrongOutlineIsOneFaultWithItsLine(String keys, String expected) {
        onlyFault(yaml("executors: { " + keys + " }")).contains("(application.yml:1)", expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            EXECUTORS_POOLS_MONTHEND_MAXSIZE=0          | executors.pools.month-end.max-size
            EXECUTORS_POOLS_MONTH_END_MAX_THREADS=4     | Did you mean max-size?
            EXECUTORS_POOLS_MONTHEND_TOTAL_MAX_SIZE=4   | could be a wrong key of this pool or a key of a new pool
            EXECUTORS_MONTHEND_MAXSIZE=4                | Did you mean executors.pools.monthend.max-size?
            EXECUTORS_DEFAULTS_KEEPALIVE=60             | with no unit
            """)
    void aWrongVariableIsNamed(String variable, String expected) {
        onlyFault(properties("executors.pools.month-end.max-size=4").variables(variable))
                .contains("(environment variable " + variable.substring(0, variable.indexOf('=')) + ")", expected);
    }

    @Test
    void anOverriddenValueIsNotJudged() {
        assertThat(properties("executors.pools.a.max-size=${ONLY_IN_PRODUCTION}")
                        .variables("EXECUTORS_POOLS_A_MAXSIZE=2")
                        .faults())
                .isEmpty();
    }

    @Test
    void aShutdownTimeoutNeedNotFitSpringsLimitForAPhase() {
        assertThat(properties("executors.pools.a.shutdown-timeout=2m").faults()).isEmpty();
    }

    @Test
    void thePoolPastTheThousandthIsAFault() {
        onlyFault(properties(IntStream.range(0, 1_001)
                        .mapToObj(i -> "executors.pools.p" + i + "=")
                        .toArray(String[]::new)))
                .startsWith("executors.pools (application.properties:1001) declares 1001 pools");
    }

    @Test
    void aValueCannotForgeALineOfTheReport() {
        onlyFault(properties("executors.pools.a.max-size=4\\nERROR"))
                .doesNotContain("\n")
                .contains("000aERROR");
    }
}
