#!/bin/sh
# jvm.sh maven|gradle test|check [FILE...]: runs the tests, or those in the files, or all checks but the tests.
# Failing tests would stop the modules after theirs, so they are left to the report, and the exit code is then 0.
set -u
tool=$1 step=$2
shift 2
classes=""
for file; do
  file=${file##*/}
  classes="$classes${classes:+,}${file%.*}"
done

# The version that the project's wrapper has downloaded, else the one on PATH. The wrapper itself would write beside it.
program() {
  archive=$(sed -n 's|^distributionUrl *=.*/\(.*\)\.zip.*|\1|p' "$2" 2>/dev/null)
  for found in "$3/$archive"/*/*/"bin/$1" "$3/${archive%-bin}"/*/"bin/$1"; do
    [ -z "$archive" ] || [ ! -x "$found" ] || { echo "$found" && return; }
  done
  command -v "$1" || { echo "$1 is not installed. Install it, or run the project's wrapper once." >&2 && return 127; }
}

run_maven() {
  mvn=$(program mvn .mvn/wrapper/maven-wrapper.properties "$HOME/.m2/wrapper/dists") || exit
  if [ "$step" = check ]; then
    set -- verify -DskipTests -Dgpg.skip -Dmaven.javadoc.skip -Djacoco.skip
  elif grep -q '<module>' pom.xml && git grep -qE 'moditect-maven-plugin|<goal>unpack' -- '*pom.xml'; then
    # With these plug-ins, a module needs the finished jar of another.
    set -- package -Dmaven.test.failure.ignore -Dmaven.javadoc.skip
  else
    set -- test -Dmaven.test.failure.ignore
  fi
  [ -z "$classes" ] || set -- "$@" -Dtest="$classes" -Dsurefire.failIfNoSpecifiedTests=false -DfailIfNoTests=false
  rm -f "$KORUN_REPORT.failed"
  # Its closing advice would push the cause out of a short message.
  { "$mvn" --batch-mode --offline --quiet -Duser.home="$HOME" -Dstyle.color=never "$@" 2>&1 || : >"$KORUN_REPORT.failed"; } |
    sed -uE '/^\[ERROR\] ($|To see the full stack|Re-run Maven|For more information about|\[Help [0-9]+\])/d'
  [ ! -e "$KORUN_REPORT.failed" ]
}

# Its own home is new each time, but for the caches, so that no run can leave a script there for the next.
run_gradle() {
  gradle=$(program gradle gradle/wrapper/gradle-wrapper.properties "$HOME/.gradle/wrapper/dists") || exit
  home=$KORUN_REPORT.gradle
  rm -rf "$home" && mkdir -p "$home" "$HOME/.cache/gradle" && ln -s "$HOME/.cache/gradle" "$home/caches"
  jdks=$(find "$HOME/.gradle/jdks" -mindepth 1 -maxdepth 1 -type d 2>/dev/null | paste -sd,)
  GRADLE_USER_HOME=$home GRADLE_RO_DEP_CACHE=$HOME/.gradle/caches KORUN_STEP=$step KORUN_CLASSES=$classes \
    "$gradle" --offline --no-daemon --no-build-cache --continue --quiet --console plain \
    --init-script "$KORUN_FILES/korun.init.gradle" -Dorg.gradle.configuration-cache=false -Dorg.gradle.vfs.watch=false \
    -Pkotlin.compiler.execution.strategy=in-process ${jdks:+"-Porg.gradle.java.installations.paths=$jdks"} korun
}

reports() {
  find . -type d \( -name surefire-reports -o -name korun-test-results \) -prune
}

reports | while read -r folder; do rm -rf "$folder"; done
code=0
if [ "$tool" = maven ]; then run_maven || code=2; else run_gradle || code=2; fi
{
  echo '<modules>'
  reports | sort | while read -r folder; do
    module=$(printf %s "${folder%/*/*}/" | cut -c3- | tr '<&"' ___)
    echo "<testsuites module=\"$module\">"
    find "$folder" -name 'TEST-*.xml' -exec cat {} +
    echo '</testsuites>'
  done
  echo '</modules>'
} >"$KORUN_REPORT"
exit $code
