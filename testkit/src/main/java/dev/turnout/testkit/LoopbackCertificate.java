package dev.turnout.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.vertx.core.buffer.Buffer;
import io.vertx.core.net.PfxOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;

/** A self-signed certificate for the loopback address, made once per JVM so that no private key is shipped. */
record LoopbackCertificate(PfxOptions keys, String pem) {
    private static final String PASSWORD = "testkit";
    private static final String ARGUMENTS = "-genkeypair -alias fake -keyalg EC -dname CN=localhost -validity 7"
            + " -ext san=dns:localhost,ip:127.0.0.1 -storetype PKCS12 -storepass " + PASSWORD;

    static final LoopbackCertificate INSTANCE = generate();

    private static LoopbackCertificate generate() {
        try {
            Path folder = Files.createTempDirectory("fake-provider");
            Path file = folder.resolve("keys.p12");
            try {
                runKeytool(file);
                return read(file);
            } finally {
                Files.deleteIfExists(file);
                Files.delete(folder);
            }
        } catch (IOException | GeneralSecurityException e) {
            throw new IllegalStateException("Could not make a certificate with the JDK's keytool", e);
        }
    }

    private static void runKeytool(Path file) throws IOException {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
        command.addAll(List.of(ARGUMENTS.split(" ")));
        command.addAll(List.of("-keystore", file.toString()));
        Process keytool = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(keytool.getInputStream().readAllBytes(), UTF_8);
        if (WaitLimit.await(keytool.onExit(), "keytool").exitValue() != 0) {
            throw new IOException(output);
        }
    }

    private static LoopbackCertificate read(Path file) throws IOException, GeneralSecurityException {
        byte[] der = KeyStore.getInstance(file.toFile(), PASSWORD.toCharArray())
                .getCertificate("fake")
                .getEncoded();
        String base64 = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(der);
        return new LoopbackCertificate(
                new PfxOptions().setPassword(PASSWORD).setValue(Buffer.buffer(Files.readAllBytes(file))),
                "-----BEGIN CERTIFICATE-----\n" + base64 + "\n-----END CERTIFICATE-----\n");
    }
}
