package io.jenkins.plugins.flavorfit;

import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.casc.ConfigurationAsCode;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.htmlunit.html.DomElement;
import org.htmlunit.html.DomNode;
import org.htmlunit.html.HtmlElement;
import org.htmlunit.html.HtmlInput;
import org.htmlunit.html.HtmlPage;
import org.jvnet.hudson.test.JenkinsRule;

/** A cloud's form, as an administrator uses it. */
record CloudForm(HtmlPage page) {
    static CloudForm of(JenkinsRule.WebClient client, String cloud) throws Exception {
        HtmlPage page = client.goTo("cloud/" + cloud + "/configure");
        // HtmlUnit fills lists on a thread of its own, and unlike a browser would send one that is half filled.
        Rig.eventually().until(() -> {
            boolean answered = page.querySelector(".select-ajax-pending") == null;
            client.waitForBackgroundJavaScriptStartingBefore(1);
            return answered && page.querySelector(".select-ajax-pending") == null;
        });
        return new CloudForm(page);
    }

    /** Loads the YAML, and checks that saving each cloud's form changes nothing and that an export has every line. */
    static void assertRoundTrip(JenkinsRule jenkins, String yaml) throws Exception {
        Rig.configure(yaml);
        for (FlavorfitCloud before : FlavorfitCloud.configured()) {
            jenkins.submit(of(jenkins.createWebClient(), before.name).page().getFormByName("config"));
            assertThat(jenkins.jenkins.getCloud(before.name))
                    .isNotSameAs(before)
                    .usingRecursiveComparison()
                    .isEqualTo(before);
        }
        ByteArrayOutputStream exported = new ByteArrayOutputStream();
        ConfigurationAsCode.get().export(exported);
        assertThat(exported.toString(StandardCharsets.UTF_8).replace("\"", ""))
                .contains(yaml.lines()
                        .map(line -> line.replaceAll("^[ -]+|\"", ""))
                        .toList());
    }

    CloudForm type(String field, String value) {
        field(field).setValue(value);
        return this;
    }

    /** The last, where a template has one of the same name as its cloud. */
    private HtmlInput field(String name) {
        List<DomElement> all = page.getElementsByName("_." + name);
        return (HtmlInput) all.get(all.size() - 1);
    }

    /** What Test connection says while a field has this value, which must keep it from being green. */
    String objectionTo(String field, String value) throws IOException {
        String before = field(field).getValue();
        String answer = type(field, value).testConnection();
        assertThat(page.<DomNode>querySelector("[data-method=testConnection] .jenkins-alert-success"))
                .as(answer)
                .isNull();
        type(field, before);
        return answer;
    }

    String testConnection() throws IOException {
        return answer("testConnection");
    }

    String tryDemand(String label) throws IOException {
        page.<HtmlInput>querySelector("[data-method=tryDemand] input").setValue(label);
        return answer("tryDemand");
    }

    /** The values in a field's drop-down, or why there are none. */
    List<String> choices(String field) {
        HtmlInput input = page.getElementByName("_." + field);
        input.focus();
        DomNode frame = input.getParentNode();
        DomNode problem = frame.querySelector(".flavorfit-choices__problem");
        // The page fills the list on a thread of its own.
        Rig.eventually().until(() -> !input.hasAttribute("aria-busy"));
        return problem.hasChildNodes()
                ? List.of(problem.getTextContent())
                : frame.querySelectorAll("option").stream()
                        .map(option -> ((DomElement) option).getAttribute("value"))
                        .toList();
    }

    private String answer(String method) throws IOException {
        HtmlElement question = page.querySelector("[data-method=" + method + "]");
        HtmlElement button = question.querySelector("button");
        button.click();
        Rig.eventually().until(() -> !button.hasAttribute("aria-disabled"));
        return question.<DomNode>querySelector(".flavorfit-answer").asNormalizedText();
    }
}
