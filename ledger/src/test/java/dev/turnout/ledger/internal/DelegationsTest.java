package dev.turnout.ledger.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.ledger.internal.Delegations.Child;
import dev.turnout.ledger.internal.Delegations.Completion;
import dev.turnout.ledger.internal.Delegations.Root;
import dev.turnout.ledger.internal.Delegations.Wish;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class DelegationsTest extends OnBothStores {
    private static final Root ROOT = new Root("root_1", "chat", "team");

    @Test
    void anotherProcessSeesAChildRunUntilItsRootFallsSilent() {
        Child child = new Child("rcpt_1", "deleg_1", now, true, "{\"goal\":\"a\0b\"}");
        open().delegations().publish(ROOT, false, List.of(child), List.of());
        Delegations watcher = open().delegations();

        assertThat(watcher.trees("team", 10)).containsExactly("deleg_1");
        assertThat(watcher.trees("other", 10)).isEmpty();
        assertThat(watcher.children("deleg_1")).containsExactly(child);

        pass(Delegations.LEASE);
        assertThat(watcher.children("deleg_1")).extracting(Child::running).containsExactly(false);
        assertThat(watcher.request(new Wish("deleg_1", null, null))).isFalse();
    }

    @Test
    void wishesReachTheirRootOnceAndInOrder() {
        Delegations own = open().delegations();
        own.publish(ROOT, false, List.of(new Child("rcpt_1", "deleg_1", now, true, "{}")), List.of());
        List<Wish> wishes = List.of(new Wish("deleg_1", "sa-0", "try\0again"), new Wish("deleg_1", null, null));

        assertThat(wishes).allMatch(open().delegations()::request);

        assertThat(own.takeRequests(new Root("root_2", "chat", "team"))).isEmpty();
        assertThat(own.takeRequests(ROOT)).isEqualTo(wishes);
        assertThat(own.takeRequests(ROOT)).isEmpty();
    }

    @Test
    void aResultWaitsForTheSameConversationAndKeyUntilItIsConfirmed() {
        Delegations store = open().delegations();
        Completion result = new Completion("deleg_1", "{}");
        Root next = new Root("root_2", "chat", "team");
        store.publish(ROOT, false, List.of(), List.of(result));
        assertThat(store.leftFor(next)).as("while its own root lives").isEmpty();

        store.publish(ROOT, true, List.of(), List.of());

        assertThat(store.leftFor(new Root("root_3", "chat", null))).isEmpty();
        assertThat(store.leftFor(next)).containsExactly(result);
        store.delivered("deleg_1");
        assertThat(store.leftFor(next)).isEmpty();
    }

    @Test
    void treesAreForgottenAfterAWeek() {
        Ledger ledger = open();
        ledger.delegations().publish(ROOT, true, List.of(new Child("rcpt_1", "deleg_1", now, false, "{}")), List.of());
        pass(Duration.ofDays(6));
        ledger.sweep();
        assertThat(ledger.delegations().trees(null, 10)).containsExactly("deleg_1");

        pass(Duration.ofDays(1));
        ledger.sweep();
        assertThat(ledger.delegations().trees(null, 10)).isEmpty();
    }
}
