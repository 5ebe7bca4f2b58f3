package dev.governedexecutors.autoconfigure.routing;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.expression.EvaluationException;
import org.springframework.expression.spel.SpelNode;
import org.springframework.expression.spel.ast.BeanReference;
import org.springframework.expression.spel.ast.CompoundExpression;
import org.springframework.expression.spel.ast.Elvis;
import org.springframework.expression.spel.ast.FunctionReference;
import org.springframework.expression.spel.ast.Indexer;
import org.springframework.expression.spel.ast.InlineList;
import org.springframework.expression.spel.ast.InlineMap;
import org.springframework.expression.spel.ast.Literal;
import org.springframework.expression.spel.ast.MethodReference;
import org.springframework.expression.spel.ast.OpPlus;
import org.springframework.expression.spel.ast.Operator;
import org.springframework.expression.spel.ast.OperatorInstanceof;
import org.springframework.expression.spel.ast.OperatorNot;
import org.springframework.expression.spel.ast.Projection;
import org.springframework.expression.spel.ast.PropertyOrFieldReference;
import org.springframework.expression.spel.ast.Selection;
import org.springframework.expression.spel.ast.Ternary;
import org.springframework.expression.spel.ast.TypeReference;
import org.springframework.expression.spel.ast.VariableReference;
import org.springframework.expression.spel.standard.SpelExpressionParser;
import org.springframework.expression.spel.support.StandardEvaluationContext;
import org.springframework.expression.spel.support.StandardTypeLocator;
import org.springframework.util.ClassUtils;
import org.springframework.util.StringUtils;

/** Finds what is wrong with one expression, without running it. {@code Object} stands for a type that is not known. */
final class RouteExpressionCheck {
    private static final Set<String> BOOLEAN_OPERATORS =
            Set.of("==", "!=", "<", "<=", ">", ">=", "and", "or", "matches", "between", "instanceof");
    private static final String USE_AN_ARGUMENT = "Refer to an argument, as in #id or #order.id.";

    /** The first fault found, worded as in a {@code SettingFault}. */
    static final class Wrong extends Exception {
        private static final long serialVersionUID = 1L;

        final String problem;
        final String fix;

        Wrong(String problem, String fix) {
            this.problem = problem;
            this.fix = fix;
        }
    }

    private final Map<String, Class<?>> variables;
    private final String variablesHint;
    private final BeanFactory beans;
    private final StandardTypeLocator types;

    /** After an instanceof, a value may have more than its declared type does. */
    private boolean narrowed;

    RouteExpressionCheck(
            Map<String, Class<?>> variables, String variablesHint, BeanFactory beans, StandardTypeLocator types) {
        this.variables = variables;
        this.variablesHint = variablesHint;
        this.beans = beans;
        this.types = types;
    }

    void requireWholeNumber(SpelNode expression) throws Wrong {
        for (Class<?> type : results(expression)) {
            boolean possible = Number.class.isAssignableFrom(type) || type.isAssignableFrom(Integer.class);
            if (!possible || type == Double.class || type == Float.class) {
                throw new Wrong(
                        "gives a " + type.getSimpleName() + ", which is not a whole number",
                        "Give one, as in 5 or #urgent ? 5 : 0.");
            }
        }
    }

    void requireIdentifier(SpelNode expression) throws Wrong {
        if (results(expression).stream().anyMatch(Class::isArray)) {
            throw new Wrong("gives an array, which equals no other", "Give a value such as a string or a list.");
        }
    }

    /** The type of each branch that could be the result. */
    private List<Class<?>> results(SpelNode node) throws Wrong {
        if (!(node instanceof Ternary || node instanceof Elvis)) {
            return List.of(typeOf(node, false));
        }
        if (node instanceof Ternary) {
            typeOf(node.getChild(0), false);
        }
        List<Class<?>> results = new ArrayList<>(results(node.getChild(node.getChildCount() - 2)));
        results.addAll(results(node.getChild(node.getChildCount() - 1)));
        return results;
    }

    /** Only within a selection or a projection is there an element for a bare name to refer to. */
    private Class<?> typeOf(SpelNode node, boolean inElement) throws Wrong {
        if (node instanceof Literal literal) {
            Object value = literal.getLiteralValue().getValue();
            return value == null ? Object.class : value.getClass();
        }
        if (node instanceof VariableReference) {
            String name = node.toStringAST().substring(1);
            Class<?> type = inElement && name.equals("this") ? Object.class : variables.get(name);
            if (type == null) {
                throw new Wrong("uses #" + name + ", which is not a known parameter", variablesHint);
            }
            return ClassUtils.resolvePrimitiveIfNecessary(type);
        }
        if (node instanceof CompoundExpression) {
            Class<?> type = typeOf(node.getChild(0), inElement);
            for (int i = 1; i < node.getChildCount(); i++) {
                children(node.getChild(i), inElement);
                type = ClassUtils.resolvePrimitiveIfNecessary(member(type, node.getChild(i)));
            }
            return type;
        }
        requireResolvable(node, inElement);
        List<Class<?>> operands = children(node, inElement);
        narrowed |= node instanceof OperatorInstanceof;
        if (node instanceof OperatorNot
                || (node instanceof Operator operator && BOOLEAN_OPERATORS.contains(operator.getOperatorName()))) {
            return Boolean.class;
        }
        if (node instanceof OpPlus && operands.contains(String.class)) {
            return String.class;
        }
        return node instanceof InlineList ? List.class : Object.class;
    }

    private void requireResolvable(SpelNode node, boolean inElement) throws Wrong {
        String text = node.toStringAST();
        if (node instanceof FunctionReference
                || (!inElement && (node instanceof PropertyOrFieldReference || node instanceof MethodReference))) {
            throw new Wrong("uses " + text + ", which refers to nothing", USE_AN_ARGUMENT);
        }
        if (node instanceof BeanReference && !beans.containsBean(text.replaceAll("^@|'", ""))) {
            throw new Wrong("uses " + text + ", which is not a bean", "Correct the name.");
        }
        if (node instanceof TypeReference) {
            StandardEvaluationContext context = new StandardEvaluationContext();
            context.setTypeLocator(types);
            try {
                new SpelExpressionParser().parseExpression(text).getValue(context);
            } catch (EvaluationException e) {
                throw new Wrong("uses " + text + ", which is not a class", "Give its full name.");
            }
        }
    }

    private List<Class<?>> children(SpelNode node, boolean inElement) throws Wrong {
        List<Class<?>> found = new ArrayList<>();
        for (int i = 0; i < node.getChildCount(); i++) {
            SpelNode child = node.getChild(i);
            boolean mapKey = node instanceof Indexer || (node instanceof InlineMap && i % 2 == 0);
            if (!(mapKey && child instanceof PropertyOrFieldReference)) {
                found.add(typeOf(child, inElement || node instanceof Selection || node instanceof Projection));
            }
        }
        return found;
    }

    private Class<?> member(Class<?> owner, SpelNode step) throws Wrong {
        String what;
        Stream<Class<?>> matches;
        if (step instanceof PropertyOrFieldReference property) {
            String name = property.getName();
            String suffix = StringUtils.capitalize(name);
            List<String> getters = List.of(name, "get" + suffix, "is" + suffix, "get" + name, "is" + name);
            what = "property '" + name + "'";
            matches = Stream.concat(
                    Arrays.stream(owner.getMethods())
                            .filter(each -> each.getParameterCount() == 0 && getters.contains(each.getName()))
                            .map(Method::getReturnType),
                    Arrays.stream(owner.getFields())
                            .filter(each -> each.getName().equals(name))
                            .map(Field::getType));
        } else if (step instanceof MethodReference call) {
            what = "method '" + call.getName() + "'";
            matches = Arrays.stream(owner.getMethods())
                    .filter(each -> each.getName().equals(call.getName()))
                    .map(Method::getReturnType);
        } else {
            return Object.class;
        }
        List<Class<?>> found = matches.distinct().toList();
        // Interfaces and arrays count as abstract.
        boolean open = owner == Object.class || owner == Class.class || Modifier.isAbstract(owner.getModifiers());
        if (found.isEmpty() && !open && !narrowed) {
            throw new Wrong(
                    "uses the " + what + ", which " + owner.getSimpleName() + " lacks",
                    "Correct the name, or make it public.");
        }
        return found.size() == 1 ? found.get(0) : Object.class;
    }
}
