package dev.governedexecutors.autoconfigure.internal.page;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.List;
import org.springframework.core.io.ClassPathResource;
import org.springframework.web.util.HtmlUtils;

/**
 * The page's markup, style and script. An application's Content-Security-Policy commonly forbids inline code, but
 * {@code 'self'} allows the same code when it is linked. The scripts are served as one, so a security rule has one path to allow.
 */
final class PageFiles {
    /** Each uses only those before it, apart from functions that run later. */
    private static final List<String> SCRIPTS =
            List.of("words", "elements", "endpoint", "samples", "cards", "detail", "timeline", "main");

    private final String markup;
    private final String style;
    private final String script;

    PageFiles() throws IOException {
        markup = read("executors.html");
        style = read("executors.css");
        StringBuilder all = new StringBuilder("'use strict';\n");
        for (String name : SCRIPTS) {
            all.append('\n').append(read(name + ".js"));
        }
        script = all.toString();
    }

    private static String read(String name) throws IOException {
        return new ClassPathResource(name, PageFiles.class).getContentAsString(UTF_8);
    }

    String style() {
        return style;
    }

    String script() {
        return script;
    }

    /** The markup, linked to its style and script under {@code self}, and to the figures at {@code data}. */
    String markup(String self, String data) {
        return markup.replace("{{self}}", HtmlUtils.htmlEscape(self)).replace("{{data}}", HtmlUtils.htmlEscape(data));
    }
}
