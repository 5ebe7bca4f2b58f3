package dev.governedexecutors.autoconfigure.internal.async;

import static java.util.Objects.requireNonNull;

import dev.governedexecutors.PoolView;
import dev.governedexecutors.autoconfigure.Routed;
import dev.governedexecutors.autoconfigure.internal.settings.SettingFault;
import java.lang.reflect.Method;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.context.expression.BeanFactoryResolver;
import org.springframework.core.DefaultParameterNameDiscoverer;
import org.springframework.core.annotation.MergedAnnotation;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.core.annotation.MergedAnnotations.SearchStrategy;
import org.springframework.expression.EvaluationContext;
import org.springframework.expression.Expression;
import org.springframework.expression.ParseException;
import org.springframework.expression.spel.SpelNode;
import org.springframework.expression.spel.ast.BeanReference;
import org.springframework.expression.spel.ast.CompoundExpression;
import org.springframework.expression.spel.ast.PropertyOrFieldReference;
import org.springframework.expression.spel.ast.VariableReference;
import org.springframework.expression.spel.standard.SpelExpression;
import org.springframework.expression.spel.standard.SpelExpressionParser;
import org.springframework.expression.spel.support.StandardEvaluationContext;
import org.springframework.expression.spel.support.StandardTypeLocator;
import org.springframework.util.ClassUtils;

/** One method's {@link Routed} expressions, parsed and checked. */
public final class MethodRoute {
    private final Method method;
    private final ConfigurableListableBeanFactory beans;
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
        shared.setTypeLocator(new StandardTypeLocator(beans.getBeanClassLoader()));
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
        return new SettingFault("@Routed", ClassUtils.getQualifiedMethodName(method), problem, fix);
    }

    private static MergedAnnotation<Routed> annotationOf(Method method) {
        return MergedAnnotations.from(method, SearchStrategy.TYPE_HIERARCHY).get(Routed.class);
    }

    /** What is wrong with the expressions. */
    public List<SettingFault> faults() {
        return faults;
    }

    /** Likewise, and also if the method's executor has no views. */
    public List<SettingFault> faultsOn(Executor executor) {
        List<SettingFault> all = new ArrayList<>(faults);
        if (!(executor instanceof PoolView)) {
            all.add(fault(
                    method,
                    "is on a method whose executor is not a governed pool",
                    "Name a pool in its @Async, or leave the name out and set executors.default-pool."));
        }
        return all;
    }

    private @Nullable Expression parse(MergedAnnotation<Routed> routed, String attribute) {
        String text = routed.getString(attribute);
        if (text.isBlank()) {
            return null;
        }
        BiConsumer<String, String> report = (problem, fix) -> faults.add(new SettingFault(
                "@Routed(" + attribute + " = \"" + text + "\")",
                ClassUtils.getQualifiedMethodName(method),
                problem,
                fix));
        try {
            SpelExpression expression = new SpelExpressionParser().parseRaw(text);
            checkNames(expression.getAST(), report);
            SpelNode first =
                    expression.getAST() instanceof CompoundExpression path ? path.getChild(0) : expression.getAST();
            if (first instanceof PropertyOrFieldReference) {
                report.accept(
                        "uses " + first.toStringAST() + ", which refers to nothing",
                        "Refer to an argument, as in #id or #order.id.");
            }
            return expression;
        } catch (ParseException | IllegalStateException e) {
            // SpEL's tokenizer throws the latter for a character that it does not know.
            report.accept(
                    "is not valid SpEL (" + e.getMessage() + ")", "Write it as in #order.id, with no #{ } around it.");
            return null;
        }
    }

    private void checkNames(SpelNode node, BiConsumer<String, String> report) {
        if (node instanceof VariableReference) {
            String variable = node.toStringAST();
            if (!variable.equals("#this") && !positions.containsKey(variable.substring(1))) {
                report.accept("uses " + variable + ", which is not a known parameter", variablesHint);
            }
        } else if (node instanceof BeanReference
                && !beans.containsBean(node.toStringAST().replaceAll("^@|'", ""))) {
            report.accept("uses " + node.toStringAST() + ", which is not a bean", "Correct the name.");
        }
        for (int i = 0; i < node.getChildCount(); i++) {
            checkNames(node.getChild(i), report);
        }
    }

    /** The view for one call. */
    public PoolView applyTo(PoolView pool, @Nullable Object[] arguments) {
        StandardEvaluationContext call = new StandardEvaluationContext() {
            @Override
            public @Nullable Object lookupVariable(String name) {
                return arguments[requireNonNull(positions.get(name))];
            }
        };
        shared.applyDelegatesTo(call);
        try {
            Object keyValue = value(key, call);
            Object priorityValue = value(priority, call);
            Object tenantValue = value(tenant, call);
            PoolView view = keyValue == null ? pool : pool.withKey(identifier(keyValue));
            view = priorityValue == null ? view : view.withPriority(wholeNumber(priorityValue));
            return tenantValue == null ? view : view.withTenant(identifier(tenantValue));
        } catch (RuntimeException e) {
            throw new IllegalArgumentException(
                    "@Routed on " + ClassUtils.getQualifiedMethodName(method) + " failed, so the call was not made: "
                            + e.getMessage(),
                    e);
        }
    }

    private static @Nullable Object value(@Nullable Expression expression, EvaluationContext call) {
        return expression == null ? null : expression.getValue(call);
    }

    private static Object identifier(Object value) {
        if (value.getClass().isArray()) {
            throw new IllegalArgumentException("an array equals no other, so give a value such as a string or a list");
        }
        return value;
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
}
