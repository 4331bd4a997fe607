package dev.firn.planner.function.value;

import java.io.StringReader;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.xml.stream.Location;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.jspecify.annotations.Nullable;

/**
 * XML as {@link Json} nodes. An element is an object whose {@code @} is its tag, {@code @name} an attribute, and
 * {@code $} its content: one text or element, or an array of several. Each child's tag gives its first place there.
 */
public final class Xml {
    private static final String TAG = "@";
    private static final String CONTENT = "$";
    private static final int MAX_DEPTH = 200;

    /** Leading zeros would be lost in a number. */
    private static final Pattern NUMBER = Pattern.compile("-?(0|[1-9]\\d{0,37})(\\.\\d{1,37})?");

    private final XMLStreamReader reader;
    private final boolean convert;

    private Xml(XMLStreamReader reader, boolean convert) {
        this.reader = reader;
        this.convert = convert;
    }

    /** The root element. If asked to convert, text that spells a number or a boolean becomes one. */
    public static Object parse(String text, boolean convert) {
        XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
        // Without a DTD no entity can name a file or grow.
        factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
        factory.setProperty(XMLInputFactory.IS_NAMESPACE_AWARE, false);
        factory.setProperty(XMLInputFactory.IS_COALESCING, true);
        try {
            return new Xml(factory.createXMLStreamReader(new StringReader(text.strip())), convert)
                    .content(0)
                    .get(0);
        } catch (XMLStreamException e) {
            Location place = e.getLocation();
            throw Values.invalid("Error parsing XML: unexpected input"
                    + (place == null
                            ? ""
                            : " at line " + place.getLineNumber() + ", position " + place.getColumnNumber())
                    + " in " + Values.quote(text));
        }
    }

    /** The elements with a tag that stand directly in an element. */
    public static Stream<Object> children(Map<String, Object> element, String tag) {
        Object content = element.getOrDefault(CONTENT, Json.NULL);
        return Objects.requireNonNullElse(Json.asArray(content), List.of(content)).stream()
                .filter(child -> tag.equals(tagOf(child)));
    }

    private static @Nullable Object tagOf(Object node) {
        return node instanceof Map<?, ?> element ? element.get(TAG) : null;
    }

    /** Reads up to the end of the open element, or of the document. */
    private List<Object> content(int depth) throws XMLStreamException {
        if (depth > MAX_DEPTH) {
            throw Values.invalid("Error parsing XML: elements are nested more than " + MAX_DEPTH + " deep");
        }
        List<Object> content = new ArrayList<>();
        while (reader.hasNext() && reader.next() != XMLStreamConstants.END_ELEMENT) {
            if (reader.isStartElement()) {
                content.add(element(depth));
            } else if (reader.isCharacters() && !reader.getText().isBlank()) {
                content.add(scalar(reader.getText().strip()));
            }
        }
        return content;
    }

    private Object element(int depth) throws XMLStreamException {
        Map<String, Object> element = Json.object();
        element.put(TAG, reader.getLocalName());
        for (int i = 0; i < reader.getAttributeCount(); i++) {
            String prefix = Objects.requireNonNullElse(reader.getAttributePrefix(i), "");
            element.put(
                    TAG + (prefix.isEmpty() ? "" : prefix + ":") + reader.getAttributeLocalName(i),
                    scalar(reader.getAttributeValue(i)));
        }
        List<Object> content = content(depth + 1);
        element.put(CONTENT, content.isEmpty() ? "" : content.size() == 1 ? content.get(0) : content);
        for (int i = 0; i < content.size(); i++) {
            if (tagOf(content.get(i)) instanceof String tag) {
                element.putIfAbsent(tag, BigDecimal.valueOf(i));
            }
        }
        return element;
    }

    private Object scalar(String text) {
        if (convert
                && NUMBER.matcher(text).matches()
                && Json.number(new BigDecimal(text)) instanceof BigDecimal exact) {
            return exact;
        }
        return convert && (text.equals("true") || text.equals("false")) ? (Object) Boolean.valueOf(text) : text;
    }
}
