// Writes what javac resolves each call to, as NAME.tsv and NAME.outside.tsv for benchmarks/calls.py.
//
//     java benchmarks/truth/JavaCalls.java CHECKOUT SOURCE_FOLDER OUTPUT/NAME [CLASSPATH]
//
// Constructing is a call to the class, and so is a written `super(...)`. Members that the compiler
// makes up, such as an enum's `values`, count as outside, but for a record's accessors. Annotation
// processors on the CLASSPATH are run, and what Lombok adds to a class is defined in that class's file.
// Files that a processor writes count as outside. Nothing of the checkout is run.

import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.io.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.*;
import javax.lang.model.element.*;
import javax.tools.*;

public class JavaCalls extends TreePathScanner<Void, Void> {
    private final Set<String> inside = new LinkedHashSet<>(List.of("call_path\tcall_line\tname\tdef_path\tdef_line"));
    private final Set<String> outside = new LinkedHashSet<>(List.of("call_path\tcall_line\tname"));
    private final Trees trees;
    private final Path checkout;

    JavaCalls(Trees trees, Path checkout) {
        this.trees = trees;
        this.checkout = checkout;
    }

    public static void main(String[] arguments) throws Exception {
        Path checkout = Path.of(arguments[0]).toRealPath();
        List<Path> sources;
        try (var walk = Files.walk(checkout.resolve(arguments[1]))) {
            sources = walk.filter(path -> path.toString().endsWith(".java") && !path.endsWith("module-info.java"))
                    .sorted().toList();
        }
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        var problems = new DiagnosticCollector<JavaFileObject>();
        var files = compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8);
        String classpath = arguments.length > 3 ? arguments[3] : "";
        String written = Files.createTempDirectory("java-calls").toString();
        var options = new ArrayList<>(List.of("-XDshould-stop.ifError=FLOW", "-cp", classpath, "-d", written));
        options.addAll(classpath.isEmpty() ? List.of("-proc:none") : List.of("-processorpath", classpath));
        var task = (JavacTask) compiler.getTask(null, files, problems, options, null, files.getJavaFileObjectsFromPaths(sources));
        var units = task.parse();
        task.analyze();
        var calls = new JavaCalls(Trees.instance(task), checkout);
        units.forEach(unit -> calls.scan(unit, null));
        Files.write(Path.of(arguments[2] + ".tsv"), calls.inside);
        Files.write(Path.of(arguments[2] + ".outside.tsv"), calls.outside);
        long errors = problems.getDiagnostics().stream().filter(d -> d.getKind() == Diagnostic.Kind.ERROR).count();
        System.out.printf("%d inside, %d outside, %d compile errors%n", calls.inside.size() - 1, calls.outside.size() - 1, errors);
    }

    @Override
    public Void visitMethodInvocation(MethodInvocationTree call, Void unused) {
        Element target = elementOf(call.getMethodSelect());
        if (target instanceof ExecutableElement) {
            boolean constructs = target.getKind() == ElementKind.CONSTRUCTOR;
            write(call.getMethodSelect(), constructs ? target.getEnclosingElement() : target);
        }
        return super.visitMethodInvocation(call, unused);
    }

    @Override
    public Void visitNewClass(NewClassTree call, Void unused) {
        if (elementOf(call.getIdentifier()) instanceof TypeElement target) {
            write(call.getIdentifier(), target);
        }
        return super.visitNewClass(call, unused);
    }

    private Element elementOf(Tree child) {
        return trees.getElement(new TreePath(getCurrentPath(), child));
    }

    private void write(Tree callee, Element target) {
        CompilationUnitTree unit = getCurrentPath().getCompilationUnit();
        long end = trees.getSourcePositions().getEndPosition(unit, callee);
        if (end < 0 || isGenerated(unit, callee)) {
            return; // not written in the source
        }
        String row = place(unit, end) + "\t" + target.getSimpleName();
        TreePath definition = trees.getPath(target);
        if (definition == null && isAccessor(target)) {
            definition = trees.getPath(target.getEnclosingElement());
        }
        if (definition == null || !pathOf(definition.getCompilationUnit()).startsWith(checkout)) {
            outside.add(row);
        } else {
            CompilationUnitTree home = definition.getCompilationUnit();
            inside.add(row + "\t" + place(home, trees.getSourcePositions().getStartPosition(home, definition.getLeaf())));
        }
    }

    /** Lombok gives the code that it adds the position of its annotation. */
    private boolean isGenerated(CompilationUnitTree unit, Tree code) {
        int start = (int) trees.getSourcePositions().getStartPosition(unit, code);
        try {
            return start < 0 || unit.getSourceFile().getCharContent(true).charAt(start) == '@';
        } catch (IOException problem) {
            throw new UncheckedIOException(problem);
        }
    }

    private static boolean isAccessor(Element member) {
        return member.getEnclosingElement() instanceof TypeElement owner
                && owner.getRecordComponents().stream().anyMatch(one -> member.equals(one.getAccessor()));
    }

    private static Path pathOf(CompilationUnitTree unit) {
        return Path.of(unit.getSourceFile().toUri());
    }

    private String place(CompilationUnitTree unit, long offset) {
        Path path = checkout.relativize(pathOf(unit));
        return path.toString().replace('\\', '/') + "\t" + unit.getLineMap().getLineNumber(offset);
    }
}
