package io.redoubt.server.resp;

import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * How a {@link RespServer} treats its clients.
 *
 * @param password asked of clients, if any
 * @param bufferBudgetBytes shared by the requests and unsent replies of all connections, so also
 *     the size of the largest request; a quarter of the heap at most
 * @param tls if given, every connection must use it
 */
public record RespOptions(
    @Nullable String password, int maxClients, long bufferBudgetBytes, @Nullable SSLContext tls) {
  /** Leaves out the password. */
  @Override
  public String toString() {
    return "RespOptions[maxClients=%d, bufferBudgetBytes=%d]"
        .formatted(maxClients, bufferBudgetBytes);
  }
}
