/** Bounded, named, instrumented pools. Everything that is not exported may change in any release. */
module dev.governedexecutors {
    requires java.management;
    requires transitive org.jspecify;
    requires org.slf4j;
    requires static com.google.errorprone.annotations;

    exports dev.governedexecutors;
    exports dev.governedexecutors.spi;
}
