package io.jenkins.plugins.flavorfit;

import static org.assertj.core.api.Assertions.assertThat;

import com.cloudbees.jenkins.plugins.sshcredentials.impl.BasicSSHUserPrivateKey;
import com.cloudbees.plugins.credentials.CredentialsScope;
import com.cloudbees.plugins.credentials.SystemCredentialsProvider;
import java.security.KeyPairGenerator;
import java.util.List;
import jenkins.bouncycastle.api.PEMEncodable;
import org.htmlunit.html.HtmlInput;
import org.htmlunit.html.HtmlSelect;
import org.junit.Rule;
import org.junit.Test;
import org.jvnet.hudson.test.JenkinsRule;

/** The cloud's form on a real OpenStack. Needs {@code src/labs/openstack-lab up}. */
public class OpenStackFormLabTest {
    @Rule
    public final JenkinsRule jenkins = new LeakCheckedRule();

    @Test
    public void itListsWhatTheCloudHas() throws Exception {
        OpenStackCloud cloud = OpenStackLab.cloud("form" + Long.toHexString(System.currentTimeMillis()));
        jenkins.jenkins.clouds.add(cloud);
        String otherKey = PEMEncodable.create(
                        KeyPairGenerator.getInstance("RSA").generateKeyPair())
                .encode();
        SystemCredentialsProvider.getInstance()
                .getCredentials()
                .add(new BasicSSHUserPrivateKey(
                        CredentialsScope.SYSTEM,
                        "other",
                        "debian",
                        new BasicSSHUserPrivateKey.DirectEntryPrivateKeySource(otherKey),
                        "",
                        ""));
        cloud.setAllowVeryLarge(true);
        cloud.setMaxCores(0);
        OpenStackTemplate template = cloud.getTemplates().get(0);
        CloudForm form = CloudForm.of(jenkins.createWebClient(), cloud.name);
        HtmlSelect login = form.page().getElementByName("_.sshCredentialsId");
        form.type("zones", "nova").type("securityGroups", "ssh").type("floatingNetwork", "public");
        List<String> flavor = OpenStackLab.list("flavor show 103 -c name");
        Rig.eventually().untilAsserted(() -> assertThat(form.testConnection())
                .contains("Connected. The quota leaves")
                .contains(flavor));
        assertThat(form.tryDemand("linux && cores=2 && mem=3GB")).contains("it would get", "(2 cores");
        assertThat(form.tryDemand("linux && cores=100")).contains("would wait for the quota", "x1.overquota");
        assertThat(form.objectionTo("startTimeout", "0")).contains("startTimeout: write 1s or more");
        assertThat(form.objectionTo("sshPort", "99999")).contains("sshPort: 99999 is not an SSH port");
        login.setSelectedAttribute("other", true);
        assertThat(form.objectionTo("includeFlavors", "x1.*"))
                .contains(
                        "may not work", "the quota has no room", "the key pair is not the key of the SSH credentials");

        // Each choice refills the list, and Jenkins then puts this saved value in place of an empty one.
        login.removeAttribute("value");
        login.setSelectedAttribute("", true);
        form.page().<HtmlInput>getElementByName("_.bootFromVolume").setChecked(true);
        List.of("network", "keyPair", "securityGroups", "zones", "volumeType")
                .forEach(field -> form.type(field, "absent"));
        assertThat(form.objectionTo("floatingNetwork", template.getNetwork()))
                .contains(
                        "cannot work",
                        "There is no network",
                        "is not external",
                        "There is no key pair 'absent'; choose from",
                        "There is no security group",
                        "There is no availability zone 'absent'; choose from: nova",
                        "There is no volume type 'absent'; choose from",
                        "choose the SSH key");
        assertThat(form.type("image", "absent").testConnection())
                .contains("absent")
                .doesNotContain("Connected");
        assertThat(form.type("image", "").choices("image")).contains(template.getImage());
        assertThat(form.choices("network")).contains(template.getNetwork());
        assertThat(form.choices("keyPair")).contains(template.getKeyPair());
    }
}
