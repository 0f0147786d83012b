import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.*;
import org.apache.jena.graph.*;
import org.apache.jena.rdf.model.ModelFactory;
import org.apache.jena.reasoner.*;
import org.apache.jena.reasoner.rulesys.*;

/**
 * Runs Jena's RETE engine. A case is a path without its ending: CASE.rules and CASE.nt.
 *
 * <p>"infer CASE..." writes each case's deductions to CASE.out, and prints for each how many of
 * them came by recursion. "time CASE RUNS" prints the CPU microseconds of one run.
 */
public class Oracle {
    private static final int WARM_UP_BATCHES = 5;
    private static final int TIMED_BATCHES = 5;

    private final GenericRuleReasoner reasoner;
    private final List<Triple> data;

    private Oracle(String stem) throws IOException {
        try (var rules = Files.newBufferedReader(Path.of(stem + ".rules"));
                var triples = Files.newBufferedReader(Path.of(stem + ".nt"))) {
            reasoner = new GenericRuleReasoner(Rule.parseRules(Rule.rulesParserFromReader(rules)));
            var model = ModelFactory.createDefaultModel().read(triples, "", "N-TRIPLE");
            data = model.getGraph().find().toList();
        }
        reasoner.setMode(GenericRuleReasoner.FORWARD_RETE);
    }

    private InfGraph run() {
        Graph graph = Factory.createDefaultGraph();
        data.forEach(graph::add);
        InfGraph closure = reasoner.bind(graph);
        closure.prepare();
        return closure;
    }

    private static String spell(Node node) {
        if (node.isBlank()) return "_:" + node.getBlankNodeLabel();
        if (node.isURI()) return "<" + node.getURI() + ">";
        return '"' + node.getLiteralLexicalForm() + "\"^^<" + node.getLiteralDatatypeURI() + ">";
    }

    /** Whether the fact's first proof uses the given rule, at any depth. */
    private static boolean uses(InfGraph closure, Triple fact, Rule rule, Set<Triple> seen) {
        RuleDerivation proof = seen.add(fact) ? proofOf(closure, fact) : null;
        return proof != null
                && (proof.getRule() == rule
                        || proof.getMatches().stream().anyMatch(p -> uses(closure, p, rule, seen)));
    }

    private static RuleDerivation proofOf(InfGraph closure, Triple fact) {
        Iterator<Derivation> proofs = closure.getDerivation(fact);
        return proofs != null && proofs.hasNext() ? (RuleDerivation) proofs.next() : null;
    }

    private static boolean isRecursive(InfGraph closure, Triple fact) {
        RuleDerivation proof = proofOf(closure, fact);
        Set<Triple> seen = new HashSet<>();
        return proof != null
                && proof.getMatches().stream().anyMatch(p -> uses(closure, p, proof.getRule(), seen));
    }

    private long infer(Path output) throws IOException {
        reasoner.setDerivationLogging(true);
        InfGraph closure = run();
        List<Triple> facts = closure.getDeductionsGraph().find().toList();
        List<String> lines = new ArrayList<>();
        for (Triple fact : facts) {
            String verb = spell(fact.getPredicate());
            lines.add(spell(fact.getSubject()) + " " + verb + " " + spell(fact.getObject()) + " .");
        }
        Files.write(output, lines);
        return facts.stream().filter(fact -> isRecursive(closure, fact)).count();
    }

    /** The best batch, by this thread's time alone: the collector and the compiler are free. */
    private double time(int runs) {
        var clock = ManagementFactory.getThreadMXBean();
        long best = Long.MAX_VALUE;
        for (int batch = -WARM_UP_BATCHES; batch < TIMED_BATCHES; batch++) {
            long start = clock.getCurrentThreadCpuTime();
            for (int i = 0; i < runs; i++) run();
            if (batch >= 0) best = Math.min(best, clock.getCurrentThreadCpuTime() - start);
        }
        return best / 1e3 / runs;
    }

    public static void main(String[] arguments) throws IOException {
        if (arguments[0].equals("time")) {
            System.out.println(new Oracle(arguments[1]).time(Integer.parseInt(arguments[2])));
            return;
        }
        for (String stem : Arrays.copyOfRange(arguments, 1, arguments.length))
            System.out.println(new Oracle(stem).infer(Path.of(stem + ".out")));
    }
}
