/** What a framework needs in order to host pools. Applications do not need it, and it may change in any release. */
@NullMarked
package dev.governedexecutors.spi;

import org.jspecify.annotations.NullMarked;
