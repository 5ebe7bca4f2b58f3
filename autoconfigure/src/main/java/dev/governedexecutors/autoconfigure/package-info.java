/** Makes a bean of each pool that an application declares. */
@NullMarked
package dev.governedexecutors.autoconfigure;

import org.jspecify.annotations.NullMarked;
