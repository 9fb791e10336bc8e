package io.redoubt.raft.jraft;

import static org.assertj.core.api.Assertions.assertThat;

import com.alipay.sofa.jraft.entity.EnumOutter.EntryType;
import com.alipay.sofa.jraft.entity.RaftOutter.EntryMeta;
import com.alipay.sofa.jraft.rpc.RpcRequests.AppendEntriesRequest;
import com.alipay.sofa.jraft.rpc.RpcRequests.AppendEntriesResponse;
import com.google.protobuf.ByteString;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class AppendsTest {
  private final List<String> sent = new ArrayList<>();
  private final List<Appends.Outcome> unanswered = new ArrayList<>();
  private final List<String> answered = new ArrayList<>();
  private final List<Runnable> timers = new ArrayList<>();
  private final Appends appends =
      new Appends(
          List.of("a", "b"),
          (peer, message, timeout, outcome) -> {
            AppendEntriesRequest request = (AppendEntriesRequest) message;
            sent.add(peer + request.getPrevLogIndex() + ":" + request.getData().toStringUtf8());
            unanswered.add(outcome);
          },
          timers::add);

  private void send(String peer, int index) {
    AppendEntriesRequest request =
        AppendEntriesRequest.newBuilder()
            .setGroupId("g")
            .setServerId("leader")
            .setPeerId(peer)
            .setTerm(1)
            .setPrevLogTerm(1)
            .setPrevLogIndex(index - 1)
            .setCommittedIndex(0)
            .addEntries(
                EntryMeta.newBuilder().setTerm(1).setType(EntryType.ENTRY_TYPE_DATA).setDataLen(1))
            .setData(ByteString.copyFromUtf8(String.valueOf(index)))
            .build();
    appends.send(peer, request, 1000, (response, failure) -> answered.add(peer + index));
  }

  private void replicate(int index) {
    send("a", index);
    send("b", index);
  }

  private void confirm(int message) {
    unanswered
        .get(message)
        .accept(AppendEntriesResponse.newBuilder().setTerm(1).setSuccess(true).build(), null);
  }

  @Test
  void theSpareFollowerGetsEntriesTogetherAndEachIsAnswered() {
    replicate(1);
    replicate(2);
    assertThat(sent).containsExactly("a0:1", "a1:2");
    timers.forEach(Runnable::run);
    assertThat(sent).endsWith("b0:12");
    confirm(2);
    assertThat(answered).containsExactly("b1", "b2");
  }

  @Test
  void aFollowerThatOvertakesTheOtherWaitsNoLonger() {
    replicate(1);
    timers.remove(0).run();
    replicate(2);
    confirm(1);
    replicate(3);
    assertThat(sent).containsExactly("a0:1", "b0:1", "a1:2", "b1:2", "b2:3");
  }

  @Test
  void entriesThatDoNotFollowOneAnotherAreNotJoined() {
    send("b", 5);
    send("b", 3);
    timers.forEach(Runnable::run);
    assertThat(sent).containsExactly("b4:5", "b2:3");
  }
}
