package io.jenkins.plugins.flavorfit.clouds.ssh;

import io.jenkins.plugins.flavorfit.engine.BadInputException;
import java.io.IOException;
import java.security.KeyPair;
import java.util.Objects;
import net.schmizz.sshj.SSHClient;
import net.schmizz.sshj.userauth.keyprovider.KeyProvider;
import net.schmizz.sshj.userauth.password.PasswordUtils;

/** Reads the key that we log in with. */
final class PrivateKeys {
    private PrivateKeys() {}

    static KeyPair read(SshSettings settings) {
        char[] passphrase =
                Objects.requireNonNullElse(settings.passphrase(), "").toCharArray();
        try (SSHClient client = Connections.newClient()) {
            KeyProvider key =
                    client.loadKeys(settings.privateKey().strip() + "\n", null, PasswordUtils.createOneOff(passphrase));
            return new KeyPair(key.getPublic(), key.getPrivate());
        } catch (IOException | RuntimeException e) {
            // No cause: a parser's message can quote the key.
            throw new BadInputException("The SSH private key cannot be read; give the whole text of a private key in "
                    + "OpenSSH, PEM or PuTTY format, and the right passphrase if it has one");
        }
    }
}
