package dev.governedexecutors.autoconfigure.internal.connections;

import com.zaxxer.hikari.HikariDataSource;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.AopProxyUtils;

/** Looks at HikariCP's pools without opening a connection. It is loaded only where HikariCP is. */
public final class HikariPools {
    /** What HikariCP gives a pool when it starts; some versions give no size until then. */
    private static final int DEFAULT_SIZE = 10;

    private HikariPools() {}

    public static @Nullable HikariDataSource behind(DataSource source) {
        HikariDataSource pool;
        try {
            pool = source.unwrap(HikariDataSource.class);
        } catch (SQLException | IllegalStateException another) {
            return null;
        }
        while (pool != null && AopProxyUtils.getSingletonTarget(pool) instanceof HikariDataSource target) {
            pool = target;
        }
        return pool;
    }

    public static int sizeOf(HikariDataSource pool) {
        return pool.getMaximumPoolSize() > 0 ? pool.getMaximumPoolSize() : DEFAULT_SIZE;
    }
}
