package dev.governedexecutors.autoconfigure.internal.page;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import org.springframework.core.io.ClassPathResource;
import org.springframework.web.util.HtmlUtils;

/**
 * The page's one file, cut into markup, style and script. An application's Content-Security-Policy commonly forbids
 * inline code and we cannot add a hash to it, but {@code 'self'} allows the same code when it is linked.
 */
final class PageFile {
    static final ClassPathResource SOURCE = new ClassPathResource("executors.html", PageFile.class);

    private final String whole;

    PageFile() throws IOException {
        whole = SOURCE.getContentAsString(UTF_8);
    }

    String style() {
        return inside("style");
    }

    String script() {
        return inside("script");
    }

    /** The markup, linked to its style and script under {@code self}, and to the figures at {@code data}. */
    String markup(String self, String data) {
        String parts = HtmlUtils.htmlEscape(self);
        return whole.replace("<style>" + style() + "</style>", "<link rel=\"stylesheet\" href=\"" + parts + "/style\">")
                .replace(
                        "<script>" + script() + "</script>",
                        "<script src=\"" + parts + "/script\" data-source=\"" + HtmlUtils.htmlEscape(data)
                                + "\"></script>");
    }

    private String inside(String tag) {
        String open = "<" + tag + ">";
        return whole.substring(whole.indexOf(open) + open.length(), whole.indexOf("</" + tag + ">"));
    }
}
