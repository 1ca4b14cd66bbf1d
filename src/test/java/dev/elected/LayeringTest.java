package dev.elected;

import static com.tngtech.archunit.core.domain.JavaCall.Predicates.target;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.equivalentTo;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackages;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.nameMatching;
import static com.tngtech.archunit.core.domain.properties.HasOwner.Predicates.With.owner;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.elected.api.Reason;
import dev.elected.engine.Engine;
import dev.elected.engine.all.Engines;
import dev.elected.kube.ApiServer;
import dev.elected.kube.Kube;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds each package to the "May use" line of its package-info. */
class LayeringTest {
  private static final String ROOT = "dev.elected.";
  private static final JavaClasses PRODUCT = new ClassFileImporter().importPath("target/classes");
  private static final Pattern MAY_USE = Pattern.compile("May use:([^/]*)\\*/");

  static Stream<String> packages() {
    return PRODUCT.stream()
        .map(type -> type.getPackageName().substring(ROOT.length()))
        .distinct()
        .sorted();
  }

  private static List<String> mayUse(String name) {
    try {
      Matcher line =
          MAY_USE.matcher(
              Files.readString(
                  Path.of(
                      "src/main/java/dev/elected", name.replace('.', '/'), "package-info.java")));
      assertThat(line.find()).as("%s says what it may use", name).isTrue();
      return Stream.of(line.group(1).split("[\\s,*]+", -1))
          .filter(word -> !word.isEmpty() && !word.equals("nothing"))
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @ParameterizedTest
  @MethodSource("packages")
  void usesOnlyWhatItsPackageInfoAllows(String name) {
    String[] allowed =
        Stream.concat(Stream.of(name), mayUse(name).stream())
            .map(ROOT::concat)
            .toArray(String[]::new);

    noClasses()
        .that()
        .resideInAPackage(ROOT + name)
        .should()
        .dependOnClassesThat(resideInAPackage(ROOT + ".").and(resideOutsideOfPackages(allowed)))
        .check(PRODUCT);
  }

  /** An engine's own folders may use each other. */
  @Test
  void hasNoCycle() {
    slices()
        .matching(ROOT + "(**)")
        .should()
        .beFreeOfCycles()
        .ignoreDependency(
            resideInAPackage(ROOT + "engine.*.data"), resideInAPackage(ROOT + "engine.*"))
        .check(PRODUCT);
  }

  @Test
  void thePlannerDoesNoIo() {
    classes()
        .that()
        .resideInAPackage(ROOT + "quorum..")
        .should()
        .onlyDependOnClassesThat(
            resideInAnyPackage(
                    ROOT + "quorum..",
                    "java.lang..",
                    "java.util..",
                    "java.time",
                    "com.fasterxml.jackson.annotation",
                    "io.soabase.recordbuilder.core")
                .or(equivalentTo(Reason.class)))
        .check(PRODUCT);
  }

  @Test
  void onlyTheListOfEnginesNamesOne() {
    for (Engine engine : Engines.all()) {
      String folder = engine.getClass().getPackageName() + "..";
      noClasses()
          .that()
          .resideOutsideOfPackages(folder, ROOT + "engine.all")
          .should()
          .dependOnClassesThat()
          .resideInAPackage(folder)
          .check(PRODUCT);
    }
  }

  @Test
  void onlyApiServerWritesThroughTheClient() {
    noClasses()
        .that()
        .doNotBelongToAnyOf(ApiServer.class)
        .should()
        .callMethodWhere(
            target(owner(resideInAPackage("io.fabric8.kubernetes.client..")))
                .and(
                    target(
                        nameMatching(
                            "create.*|update.*|patch.*|edit.*|replace.*|delete|evict|raw|serverSideApply"))))
        .check(PRODUCT);
  }

  @Test
  void observingAndValidatingWriteNothing() {
    noClasses()
        .that()
        .resideInAnyPackage(
            ROOT + "cluster.observe", ROOT + "cluster.validate", ROOT + "cluster.preview")
        .should()
        .callMethodWhere(
            target(owner(equivalentTo(Kube.class)))
                .and(target(nameMatching("create|update.*|patch|delete|forceDelete|evict"))))
        .check(PRODUCT);
  }

  @Test
  void aClassNameHasOneMeaning() {
    assertThat(
            PRODUCT.stream()
                .map(JavaClass::getSimpleName)
                .filter(name -> !name.matches("|package-info|With|_FromWith|Bridge")))
        .doesNotHaveDuplicates();
  }
}
