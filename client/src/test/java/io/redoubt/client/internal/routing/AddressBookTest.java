package io.redoubt.client.internal.routing;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.net.HostAndPort;
import io.redoubt.proto.v1.ClusterMap;
import io.redoubt.proto.v1.GetClusterMapResponse;
import java.util.Set;
import org.junit.jupiter.api.Test;

class AddressBookTest {
  private static final HostAndPort OWN_1 = HostAndPort.fromString("n1:7379");
  private static final HostAndPort OWN_2 = HostAndPort.fromString("n2:7379");
  private static final HostAndPort EXTERNAL_1 = HostAndPort.fromString("127.0.0.1:7001");
  private static final HostAndPort EXTERNAL_2 = HostAndPort.fromString("127.0.0.1:7002");
  private static final HostAndPort TUNNEL = HostAndPort.fromString("localhost:9000");

  private static GetClusterMapResponse answer(String cluster, String member) {
    return GetClusterMapResponse.newBuilder()
        .setAnsweredBy(member)
        .setMap(
            ClusterMap.newBuilder()
                .setClusterId(cluster)
                .addMembers(member("n1", OWN_1, EXTERNAL_1))
                .addMembers(member("n2", OWN_2, EXTERNAL_2)))
        .build();
  }

  private static ClusterMap.Member.Builder member(
      String id, HostAndPort own, HostAndPort external) {
    return ClusterMap.Member.newBuilder()
        .setId(id)
        .setGrpcAddress(own.toString())
        .setExternalGrpcAddress(external.toString());
  }

  private static AddressBook seededAtFirstNode(HostAndPort seed) {
    AddressBook book = new AddressBook(Set.of(seed));
    book.answered(seed, answer("ours", "n1"));
    return book;
  }

  @Test
  void aClientInsideNeverTriesExternalAddresses() {
    AddressBook book = seededAtFirstNode(OWN_1);
    book.failed(OWN_2);
    assertThat(book.worthAsking()).containsExactlyInAnyOrder(OWN_1, OWN_2);
  }

  @Test
  void anyOtherClientTriesExternalAddressesFirst() {
    AddressBook book = seededAtFirstNode(EXTERNAL_1);
    assertThat(book.worthAsking()).containsExactlyInAnyOrder(EXTERNAL_1, EXTERNAL_2);
    book.failed(EXTERNAL_2);
    assertThat(book.worthAsking()).contains(EXTERNAL_2, OWN_2);
    book.answered(OWN_2, answer("ours", "n2"));
    assertThat(book.addressOf("n2")).isEqualTo(OWN_2);
  }

  @Test
  void aSilentSeedIsKeptUntilAnotherAddressWorks() {
    AddressBook book = seededAtFirstNode(TUNNEL);
    book.failed(TUNNEL);
    assertThat(book.addressOf("n1")).isEqualTo(TUNNEL);
    book.answered(EXTERNAL_1, answer("ours", "n1"));
    assertThat(book.addressOf("n1")).isEqualTo(EXTERNAL_1);
    book.answered(TUNNEL, answer("ours", "n1"));
    assertThat(book.addressOf("n1")).isEqualTo(TUNNEL);
  }

  @Test
  void aNameThatLeadsToAnotherMemberIsLookedUpAgain() {
    AddressBook book = seededAtFirstNode(OWN_1);
    assertThat(book.mayHaveMoved(OWN_1)).isFalse();
    book.answered(OWN_1, answer("ours", "n2"));
    assertThat(book.addressOf("n1")).isNull();
    assertThat(book.addressOf("n2")).isEqualTo(OWN_1);
    assertThat(book.mayHaveMoved(OWN_1)).isTrue();
  }

  @Test
  void aNodeOfAnotherClusterIsNeverUsed() {
    AddressBook book = seededAtFirstNode(EXTERNAL_1);
    assertThat(book.answered(EXTERNAL_2, answer("theirs", "n2"))).isFalse();
    assertThat(book.addressOf("n2")).isNull();
  }
}
