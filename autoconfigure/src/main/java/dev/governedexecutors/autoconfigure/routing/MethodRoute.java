package dev.governedexecutors.autoconfigure.routing;

import dev.governedexecutors.PoolView;
import dev.governedexecutors.autoconfigure.Routed;
import dev.governedexecutors.autoconfigure.settings.SettingFault;
import java.lang.reflect.Method;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.context.expression.BeanFactoryResolver;
import org.springframework.core.DefaultParameterNameDiscoverer;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.core.annotation.MergedAnnotation;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.core.annotation.MergedAnnotations.SearchStrategy;
import org.springframework.expression.EvaluationContext;
import org.springframework.expression.Expression;
import org.springframework.expression.ParseException;
import org.springframework.expression.spel.standard.SpelExpression;
import org.springframework.expression.spel.standard.SpelExpressionParser;
import org.springframework.expression.spel.support.StandardEvaluationContext;
import org.springframework.expression.spel.support.StandardTypeLocator;
import org.springframework.scheduling.annotation.Async;

/** One method's {@link Routed} expressions, parsed and checked. */
public final class MethodRoute {
    private final Method method;
    private final ConfigurableListableBeanFactory beans;
    private final StandardTypeLocator types;
    private final Map<String, Integer> positions = new HashMap<>();
    private final String variablesHint;
    private final List<SettingFault> faults = new ArrayList<>();

    /** Holds the resolvers, whose caches of reflection every call shares. */
    private final StandardEvaluationContext shared = new StandardEvaluationContext();

    private final @Nullable Expression key;
    private final @Nullable Expression priority;
    private final @Nullable Expression tenant;

    public MethodRoute(Method method, ConfigurableListableBeanFactory beans) {
        this.method = method;
        this.beans = beans;
        this.types = new StandardTypeLocator(beans.getBeanClassLoader());
        shared.setTypeLocator(types);
        shared.setBeanResolver(new BeanFactoryResolver(beans));
        // The resolvers are made on first use, which must not be a race.
        shared.applyDelegatesTo(new StandardEvaluationContext());

        MergedAnnotation<Routed> routed = annotationOf(method);
        // The names are those beside the annotation, which an overriding method may have changed.
        String[] names = new DefaultParameterNameDiscoverer()
                .getParameterNames(routed.getSource() instanceof Method annotated ? annotated : method);
        for (int i = 0; i < method.getParameterCount(); i++) {
            positions.putIfAbsent("p" + i, i);
            positions.putIfAbsent("a" + i, i);
            if (names != null) {
                positions.put(names[i], i);
            }
        }
        if (names == null) {
            variablesHint = "The class has no parameter names: compile it with -parameters, or count from #p0.";
        } else {
            variablesHint = names.length == 0 ? "The method has none." : "Use #" + String.join(" or #", names) + ".";
        }
        key = parse(routed, "key");
        priority = parse(routed, "priority");
        tenant = parse(routed, "tenant");
        if (faults.isEmpty() && key == null && priority == null && tenant == null) {
            faults.add(fault(method, "sets nothing", "Give it a key, a priority or a tenant."));
        }
    }

    public static boolean isOn(Method method) {
        return annotationOf(method).isPresent();
    }

    public static SettingFault fault(Method method, String problem, String fix) {
        return new SettingFault("@Routed", place(method), problem, fix);
    }

    private static MergedAnnotation<Routed> annotationOf(Method method) {
        return MergedAnnotations.from(method, SearchStrategy.TYPE_HIERARCHY).get(Routed.class);
    }

    private static String place(Method method) {
        return method.getDeclaringClass().getName() + "." + method.getName();
    }

    public List<SettingFault> faults() {
        return faults;
    }

    private @Nullable Expression parse(MergedAnnotation<Routed> routed, String attribute) {
        String text = routed.getString(attribute);
        if (text.isBlank()) {
            return null;
        }
        String subject = "@Routed(" + attribute + " = \"" + text + "\")";
        Map<String, Class<?>> variables = new HashMap<>();
        positions.forEach((name, position) -> variables.put(name, method.getParameterTypes()[position]));
        RouteExpressionCheck check = new RouteExpressionCheck(variables, variablesHint, beans, types);
        try {
            SpelExpression expression = new SpelExpressionParser().parseRaw(text);
            if (attribute.equals("priority")) {
                check.requireWholeNumber(expression.getAST());
            } else {
                check.requireIdentifier(expression.getAST());
            }
            return expression;
        } catch (ParseException | IllegalStateException e) {
            // SpEL's tokenizer throws the latter for a character that it does not know.
            faults.add(new SettingFault(
                    subject,
                    place(method),
                    "is not valid SpEL (" + e.getMessage() + ")",
                    "Write it as in #order.id, with no #{ } around it."));
        } catch (RouteExpressionCheck.Wrong wrong) {
            faults.add(new SettingFault(subject, place(method), wrong.problem, wrong.fix));
        }
        return null;
    }

    /** The view for one call. */
    PoolView applyTo(PoolView pool, @Nullable Object[] arguments) {
        StandardEvaluationContext call = new StandardEvaluationContext() {
            @Override
            public @Nullable Object lookupVariable(String name) {
                return arguments[Objects.requireNonNull(positions.get(name))];
            }
        };
        shared.applyDelegatesTo(call);
        try {
            Object keyValue = value(key, call);
            Object priorityValue = value(priority, call);
            Object tenantValue = value(tenant, call);
            PoolView view = keyValue == null ? pool : pool.withKey(keyValue);
            view = priorityValue == null ? view : view.withPriority(wholeNumber(priorityValue));
            return tenantValue == null ? view : view.withTenant(tenantValue);
        } catch (RuntimeException e) {
            throw new IllegalArgumentException(
                    "@Routed on " + place(method) + " failed, so the call was not submitted: " + e.getMessage(), e);
        }
    }

    private static @Nullable Object value(@Nullable Expression expression, EvaluationContext call) {
        return expression == null ? null : expression.getValue(call);
    }

    private static int wholeNumber(Object value) {
        if (value instanceof Integer whole) {
            return whole;
        }
        String problem =
                "the priority, a " + value.getClass().getSimpleName() + ", is not a whole number in int's range";
        if (!(value instanceof Number)) {
            throw new IllegalArgumentException(problem);
        }
        try {
            return new BigDecimal(value.toString()).intValueExact();
        } catch (ArithmeticException | NumberFormatException e) {
            throw new IllegalArgumentException(problem, e);
        }
    }

    /** As Spring does: the method's annotation, else that of the class that declares it. */
    public static @Nullable Async asyncOf(Method method) {
        Async async = AnnotatedElementUtils.findMergedAnnotation(method, Async.class);
        return async != null
                ? async
                : AnnotatedElementUtils.findMergedAnnotation(method.getDeclaringClass(), Async.class);
    }

    public static SettingFault notOnAPool(Method method) {
        return fault(
                method,
                "is on a method whose executor is not a governed pool",
                "Name a pool in its @Async, or leave the name out and set executors.default-pool.");
    }
}
