package io.redoubt.server.cli;

import com.google.common.base.Throwables;
import io.redoubt.server.cluster.StartupException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.TypeConversionException;

/** Fills in the options that the command line left out: first from a file, then from variables. */
final class Settings {
  private static final String CONFIG = "config";

  private final CommandSpec command;

  private Settings(CommandSpec command) {
    this.command = command;
  }

  static void fillIn(CommandSpec command, Map<String, String> environment) {
    Settings settings = new Settings(command);
    List<Setting> variables = settings.variables(environment);
    // A variable may name the file, and variables also have the last word.
    variables.forEach(settings::apply);
    OptionSpec config = command.findOption(CONFIG);
    Path file = config == null ? null : config.getValue();
    if (file != null) {
      ConfigFile.read(file).forEach(settings::applyLine);
      variables.forEach(settings::apply);
    }
  }

  private List<Setting> variables(Map<String, String> environment) {
    List<Setting> variables = new ArrayList<>();
    for (OptionSpec option : command.options()) {
      String name = option.longestName().substring("--".length());
      String variable = "REDOUBT_" + name.toUpperCase(Locale.ROOT).replace('-', '_');
      String value = environment.getOrDefault(variable, "");
      if (takesValue(option) && !value.isEmpty()) {
        variables.add(new Setting(name, value, variable));
      }
    }
    return variables;
  }

  private void applyLine(Setting line) {
    if (line.name().equals(CONFIG) || !takesValue(command.findOption("--" + line.name()))) {
      throw new StartupException(
          "%s: unknown setting '%s' (see '%s --help')"
              .formatted(line.source(), line.name(), command.qualifiedName()));
    }
    apply(line);
  }

  private void apply(Setting setting) {
    OptionSpec option = command.findOption("--" + setting.name());
    Object value = convert(option, setting);
    if (!command.commandLine().getParseResult().hasMatchedOption(option)) {
      option.setValue(value);
    }
  }

  /** A flag counts if it has a converter, which reads yes and no. */
  private static boolean takesValue(@Nullable OptionSpec option) {
    return option != null && (option.arity().min() > 0 || option.converters().length > 0);
  }

  private static Object convert(OptionSpec option, Setting setting) {
    if (option.converters().length == 0) {
      return setting.value();
    }
    try {
      return option.converters()[0].convert(setting.value());
    } catch (TypeConversionException e) {
      throw new StartupException(
          setting.source() + ": invalid " + setting.name() + ": " + e.getMessage(), e);
    } catch (Exception e) {
      Throwables.throwIfUnchecked(e);
      throw new IllegalStateException(e);
    }
  }
}
