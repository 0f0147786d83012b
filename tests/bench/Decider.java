import java.lang.management.ManagementFactory;
import java.nio.file.*;
import java.util.*;
import org.apache.jena.graph.*;
import org.apache.jena.rdf.model.ModelFactory;
import org.apache.jena.reasoner.*;
import org.apache.jena.reasoner.rulesys.*;

/**
 * Decisions by Jena's rules. "CASE REQUEST.nt..." prints each request's winner, and then the CPU
 * microseconds of indexing and of a mean decision in the best round.
 *
 * <p>CASE.nt has the offers. CASE.rules runs on them once, beforehand, and CASE.match for each
 * request, in the backward engine, which does not go through all the data again as the forward ones
 * do. Jena has no aggregate, so the least of the offers that fit is taken here.
 */
public class Decider {
    private static final int ROUNDS = 3;
    private static final String AL = "urn:dragoman:allocation#";
    private static final List<String> KEYS = List.of("rank", "price", "cores", "memory", "order");

    private static Graph read(String path) throws Exception {
        try (var in = Files.newBufferedReader(Path.of(path))) {
            return ModelFactory.createDefaultModel().read(in, "", "N-TRIPLE").getGraph();
        }
    }

    private static GenericRuleReasoner reasoner(String path, GenericRuleReasoner.RuleMode mode)
            throws Exception {
        try (var in = Files.newBufferedReader(Path.of(path))) {
            var reasoner = new GenericRuleReasoner(Rule.parseRules(Rule.rulesParserFromReader(in)));
            reasoner.setMode(mode);
            return reasoner;
        }
    }

    private static double value(Graph graph, Node offer, String key) {
        var facts = graph.find(offer, NodeFactory.createURI(AL + key), Node.ANY);
        return ((Number) facts.next().getObject().getLiteralValue()).doubleValue();
    }

    private static String decide(Reasoner matching, Graph offers, Graph request) {
        GraphUtil.addInto(offers, request);
        Comparator<Node> order = (a, b) -> 0;
        for (String key : KEYS) order = order.thenComparingDouble(o -> value(offers, o, key));
        var fits = matching.bind(offers).find(Node.ANY, NodeFactory.createURI(AL + "fits"), Node.ANY);
        var best = fits.mapWith(Triple::getSubject).toList().stream().min(order);
        GraphUtil.deleteFrom(offers, request);
        return best.map(Node::getURI).orElse("urn:none:none").substring(4).replace(':', ' ');
    }

    public static void main(String[] arguments) throws Exception {
        var clock = ManagementFactory.getThreadMXBean();
        var matching = reasoner(arguments[0] + ".match", GenericRuleReasoner.BACKWARD);
        List<Graph> requests = new ArrayList<>();
        for (int i = 1; i < arguments.length; i++) requests.add(read(arguments[i]));
        Graph offers = read(arguments[0] + ".nt");
        long start = clock.getCurrentThreadCpuTime();
        var ranked = reasoner(arguments[0] + ".rules", GenericRuleReasoner.FORWARD_RETE).bind(offers);
        ranked.getDeductionsGraph().find().toList().forEach(offers::add);
        long indexing = clock.getCurrentThreadCpuTime() - start, best = Long.MAX_VALUE;
        for (Graph request : requests) System.out.println(decide(matching, offers, request));
        for (int round = 0; round < ROUNDS; round++) {
            start = clock.getCurrentThreadCpuTime();
            for (Graph request : requests) decide(matching, offers, request);
            best = Math.min(best, clock.getCurrentThreadCpuTime() - start);
        }
        System.out.println(indexing / 1e3 + " " + best / 1e3 / requests.size());
    }
}
