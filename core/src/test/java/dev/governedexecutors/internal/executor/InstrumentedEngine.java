package dev.governedexecutors.internal.executor;

import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Pattern;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Loads a second copy of the library, whose engine tells the {@link Probe} of each allocation, step and lock. */
final class InstrumentedEngine extends ClassLoader {
    private static final String PROBE = Type.getInternalName(Probe.class);

    /** The JDK's methods that the engine calls and that may allocate. */
    private static final Pattern ALLOCATES = Pattern.compile(
            "java/.*[.](add|addAll|put|computeIfAbsent|merge|copyOf|of.*|valueOf|stream|toList|completeExceptionally)");

    InstrumentedEngine() {
        super(InstrumentedEngine.class.getClassLoader());
    }

    /** A test's own code, which then uses the instrumented copy. */
    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
    <T> T instantiate(Class<? extends T> type) throws ReflectiveOperationException {
        return (T) loadClass(type.getName()).getConstructor().newInstance();
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (!name.startsWith("dev.governedexecutors.") || name.equals(Probe.class.getName())) {
            return super.loadClass(name, resolve);
        }
        synchronized (getClassLoadingLock(name)) {
            Class<?> loaded = findLoadedClass(name);
            return loaded != null ? loaded : define(name);
        }
    }

    private Class<?> define(String name) throws ClassNotFoundException {
        URL file = getResource(name.replace('.', '/') + ".class");
        try (InputStream in = file.openStream()) {
            byte[] bytes = in.readAllBytes();
            if (name.contains(".internal.") && !file.getPath().contains("test-classes")) {
                bytes = instrument(bytes, name.endsWith(".Mutex"));
            }
            return defineClass(name, bytes, 0, bytes.length);
        } catch (IOException e) {
            throw new ClassNotFoundException(name, e);
        }
    }

    private static byte[] instrument(byte[] original, boolean isLock) {
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        new ClassReader(original)
                .accept(
                        new ClassVisitor(Opcodes.ASM9, writer) {
                            @Override
                            public MethodVisitor visitMethod(
                                    int access, String name, String type, String signature, String[] thrown) {
                                return new Probing(
                                        super.visitMethod(access, name, type, signature, thrown), isLock ? name : "");
                            }
                        },
                        0);
        return writer.toByteArray();
    }

    private static final class Probing extends MethodVisitor {
        private final String lockMethod;
        private final Set<Label> passed = new HashSet<>();

        Probing(MethodVisitor next, String lockMethod) {
            super(Opcodes.ASM9, next);
            this.lockMethod = lockMethod;
        }

        private void call(String method) {
            super.visitMethodInsn(Opcodes.INVOKESTATIC, PROBE, method, method.equals("locked") ? "(Z)Z" : "()V", false);
        }

        @Override
        public void visitCode() {
            super.visitCode();
            call(lockMethod.equals("unlock") ? "unlocked" : "step");
        }

        @Override
        public void visitInsn(int opcode) {
            if (opcode == Opcodes.IRETURN && lockMethod.equals("tryLock")) {
                call("locked");
            }
            super.visitInsn(opcode);
        }

        @Override
        public void visitLabel(Label label) {
            passed.add(label);
            super.visitLabel(label);
        }

        @Override
        public void visitJumpInsn(int opcode, Label target) {
            if (passed.contains(target)) {
                call("step");
            }
            super.visitJumpInsn(opcode, target);
        }

        @Override
        public void visitTypeInsn(int opcode, String type) {
            super.visitTypeInsn(opcode, type);
            if (opcode == Opcodes.NEW || opcode == Opcodes.ANEWARRAY) {
                call("allocate");
            }
        }

        @Override
        public void visitIntInsn(int opcode, int operand) {
            super.visitIntInsn(opcode, operand);
            if (opcode == Opcodes.NEWARRAY) {
                call("allocate");
            }
        }

        @Override
        public void visitInvokeDynamicInsn(String name, String type, Handle bootstrap, Object... arguments) {
            call("allocate");
            super.visitInvokeDynamicInsn(name, type, bootstrap, arguments);
        }

        @Override
        public void visitMethodInsn(int opcode, String owner, String name, String type, boolean isInterface) {
            // A boolean is never boxed anew.
            if (ALLOCATES.matcher(owner + "." + name).matches() && !owner.endsWith("/Boolean")) {
                call("allocate");
            }
            super.visitMethodInsn(opcode, owner, name, type, isInterface);
        }
    }
}
