#!/bin/sh
# cmake.sh configure|build|test [./NAME...]: goes as far as that step, in $KORUN_BUILD.
set -eu
step=$1
shift
names=""
for name; do names="$names|$(printf %s "${name#./}" | sed 's/[][\\^$.*+?(){}|]/\\&/g')"; done

configure() { cmake -S . -B "$KORUN_BUILD" -DCMAKE_EXPORT_COMPILE_COMMANDS=ON "$@"; }

# There is no network, so FetchContent gets what the user's own build has downloaded.
set --
for source in "$PWD"/*/_deps/*-src "$PWD"/*/*/_deps/*-src "$PWD"/*/*/*/_deps/*-src; do
  [ ! -d "$source" ] || set -- "$@" "-DFETCHCONTENT_SOURCE_DIR_$(basename "$source" -src | tr '[:lower:]' '[:upper:]')=$source"
done
# The options of that build decide which parts and tests there are, unless they leave the tests out.
tests_off='((\w*_)?(UNIT_?)?TEST(S|ING)?|\w*Tests):BOOL=(OFF|FALSE|NO|0)'
for cache in */CMakeCache.txt */*/CMakeCache.txt; do
  [ -f "$cache" ] || continue
  # shellcheck disable=SC2046 # one word for each option
  set -- "$@" $(sed -nE "/^(CMAKE_|CPACK_|FETCHCONTENT_|$tests_off\$)/Id; s/^\\w+:BOOL=\\w+\$/-D&/p" "$cache")
  break
done
configure -U 'FETCHCONTENT_SOURCE_DIR_*' "$@"

# Many projects leave their tests out until an option asks for them.
if [ "$step" = test ] && ctest --test-dir "$KORUN_BUILD" -N | grep -qx 'Total Tests: 0'; then
  # shellcheck disable=SC2046 # one word for each option
  set -- $(sed -nE "/^[^:]*(DISABLE|SKIP|NO_|WITHOUT)/Id; s/^$tests_off\$/-D\\1=ON/Ip" "$KORUN_BUILD/CMakeCache.txt")
  [ $# = 0 ] || configure "$@"
fi
[ "$step" != configure ] || exit 0
cmake --build "$KORUN_BUILD" --parallel "$(nproc)"
[ "$step" != build ] || exit 0
# A test that hangs must leave time for the rest.
exec ctest --test-dir "$KORUN_BUILD" --output-junit "$KORUN_REPORT" --timeout "$((KORUN_GATE_SECONDS / 2 + 1))" \
  ${names:+-R "^(${names#|})\$"}
