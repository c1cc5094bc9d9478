package dev.turnout.ledger.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class KeysTest extends OnBothStores {
    private static final Key TEAM = new Key(
            "team",
            false,
            List.of("auto"),
            List.of(new Allowance(Window.MONTH, Allowance.Scope.TOP_TIER, new BigDecimal("40.10"))));

    @Test
    void aNewKeyWorksInAnotherProcessAtOnceAndOnlyItsHashIsStored() {
        Keys other = open().keys();
        assertThat(other.everExisted()).isFalse();

        String secret = open().keys().create(TEAM).orElseThrow();

        assertThat(other.withSecret(secret)).contains(TEAM);
        assertThat(other.withSecret(secret + "0")).isEmpty();
        assertThat(other.withSecret(Keys.fingerprint(secret))).isEmpty();
        Map<String, Object> row = database()
                .read(handle -> handle.createQuery("SELECT * FROM issued_keys")
                        .mapToMap()
                        .one());
        assertThat(row.toString()).doesNotContain(secret.substring(4, 16));
        assertThat(row.get("terms")).as("what later releases must read").isEqualTo("""
                {"name":"team","admin":false,"routes":["auto"],\
                "allowances":[{"window":"MONTH","scope":"TOP_TIER","usd":40.10}]}""");
    }

    @Test
    void revokingTheLastKeyReachesOtherProcessesAndReopensNothing() {
        Keys keys = open().keys();
        String secret = keys.create(TEAM).orElseThrow();
        Keys other = open().keys();

        assertThat(keys.revoke("team")).isTrue();
        assertThat(keys.revoke("team")).isFalse();
        other.refresh();

        assertThat(other.withSecret(secret)).isEmpty();
        assertThat(other.everExisted()).isTrue();
        assertThat(other.list()).containsExactly(new Keys.Issued(TEAM, now, now));
    }

    @Test
    void aNameIsFreeAgainOnlyOnceItsKeyIsRevoked() {
        Keys keys = open().keys();
        String first = keys.create(TEAM).orElseThrow();
        assertThat(keys.create(TEAM)).isEmpty();

        keys.revoke("team");

        assertThat(keys.withSecret(keys.create(TEAM).orElseThrow())).contains(TEAM);
        assertThat(keys.withSecret(first)).isEmpty();
    }

    @Test
    void aKeyOfARoutesFileIsRememberedToHaveExisted() {
        open().keys().declare(List.of("team"));

        assertThat(open().keys().everExisted()).isTrue();
    }
}
