package dev.firn.planner.consent;

import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.catalog.Shares;
import dev.firn.planner.catalog.StoredTexts;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.syntax.Name;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A name as it is written in stored SQL, with the kind of object that it is assumed to name. */
record Reference(ObjectKind kind, List<String> parts) {
    private static final List<ObjectKind> IN_SCHEMAS = Stream.of(ObjectKind.values())
            .filter(kind -> kind.holder() == ObjectKind.SCHEMA && kind.namespace() == kind)
            .toList();

    /**
     * The references in an object's SQL whose names pass the filter. A block that computes names depends on everything
     * in the schemas that it mentions.
     */
    static List<Reference> in(CatalogObject object, Predicate<List<String>> wanted) {
        String text = StoredTexts.searchable(object);
        List<ObjectKind> kinds = new ArrayList<>(IN_SCHEMAS);
        if (StoredTexts.isBlock(object)) {
            kinds.add(ObjectKind.INTEGRATION);
            if (WrittenNames.computesNames(text)) {
                kinds.addAll(List.of(ObjectKind.SCHEMA, ObjectKind.DATABASE));
            }
        }
        // A schema's owner can make it grant all that is created in it.
        Stream<Reference> schemas = WrittenNames.schemasCreatedIn(text)
                .filter(wanted)
                .map(parts -> new Reference(ObjectKind.SCHEMA, parts));
        Stream<Reference> named = WrittenNames.in(text).stream()
                .filter(wanted)
                .flatMap(parts -> kinds.stream().map(kind -> new Reference(kind, parts)))
                .filter(reference ->
                        reference.parts.size() <= reference.levels().size());
        return Stream.concat(schemas, named).distinct().toList();
    }

    /** How {@link Provenance#reserved} spells it. */
    String key() {
        return kind.keyword() + " " + Name.spell(parts);
    }

    /**
     * The object that it resolves to from the given database and schema. A name inside an imported database resolves to
     * that database.
     */
    Optional<CatalogObject> find(Catalog catalog, List<String> home) {
        List<ObjectKind> levels = levels();
        List<String> path = Lists.concat(home.subList(0, levels.size() - parts.size()), parts);
        Optional<CatalogObject> found = catalog.find(Catalog.ACCOUNT, levels.get(0), path.get(0));
        for (int i = 1; i < path.size() && found.isPresent() && !Shares.isImported(found.get()); i++) {
            found = catalog.find(found.get().id(), levels.get(i), path.get(i));
        }
        return found;
    }

    private List<ObjectKind> levels() {
        return switch (kind.holder()) {
            case ACCOUNT -> List.of(kind);
            case DATABASE -> List.of(ObjectKind.DATABASE, kind);
            default -> List.of(ObjectKind.DATABASE, ObjectKind.SCHEMA, kind);
        };
    }
}
