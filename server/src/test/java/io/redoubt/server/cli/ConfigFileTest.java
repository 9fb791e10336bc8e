package io.redoubt.server.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.redoubt.server.cluster.StartupException;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConfigFileTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "grpc-port 7",
        "grpc-port=7",
        "grpc-port = 7",
        "GRPC_PORT\t7",
        "  grpc-port   7  ",
        "\uFEFFgrpc-port 7\r\n\r\n",
        "# note\rgrpc-port 7 # another",
        "grpc-port \"7\"",
        "grpc-port = '7' # note",
        "grpc-port\u00a07\u00a0",
        "grpc-port \"\\x37\""
      })
  void readsEverySpelling(String text) {
    assertThat(ConfigFile.parse("f", text))
        .extracting(Setting::name, Setting::value)
        .containsExactly(tuple("grpc-port", "7"));
  }

  @Test
  void keepsWhatOnlyLooksLikeSyntax() {
    assertThat(ConfigFile.parse("f", "a x#y=z\nb 'c:\\dir # it\\'s'\nc two words"))
        .extracting(Setting::value)
        .containsExactly("x#y=z", "c:\\dir # it's", "two words");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "requirepass",
        "requirepass #hunter2",
        "requirepass \"hunter2",
        "requirepass 'a' hunter2",
        "requirepass \"\\qhunter2\"",
        "requirepass: hunter2",
        "[hunter2]"
      })
  void namesTheLineButNotTheSecret(String line) {
    assertThatThrownBy(() -> ConfigFile.parse("f", "\n" + line))
        .isInstanceOf(StartupException.class)
        .hasMessageStartingWith("f line 2: ")
        .hasMessageNotContaining("hunter2");
  }

  @Property(seed = "1")
  void anyValueCanBeQuoted(@ForAll String value) {
    String escaped =
        value.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n").replace("\r", "\\r");
    assertThat(ConfigFile.parse("f", "name \"" + escaped + "\""))
        .extracting(Setting::value)
        .containsExactly(value);
  }

  @Property(seed = "1")
  void anyLineIsReadOrRefused(
      @ForAll @StringLength(max = 8) @Chars({'a', ' ', '=', '#', '"', '\'', '\\', 'x', '4'})
          String rest) {
    try {
      assertThat(ConfigFile.parse("f", "name " + rest)).hasSize(1);
    } catch (StartupException refusal) {
      assertThat(refusal).hasMessageStartingWith("f line 1: ");
    }
  }
}
