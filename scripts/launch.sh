# Sourced, after jdk.sh, by the launchers of a checkout and of a release.

options="--enable-native-access=ALL-UNNAMED -XX:+ExitOnOutOfMemoryError"
# Standard output belongs to the command: it may be JSON, or an MCP client's pipe.
options="$options -Xlog:disable -XX:+DisplayVMOutputToStderr"
[ "$jdk_major" -lt 23 ] || options="$options --sun-misc-unsafe-memory-access=allow"
case " ${TURNOUT_JAVA_OPTS:-} ${JDK_JAVA_OPTIONS:-} ${JAVA_TOOL_OPTIONS:-} " in
    *-XX:+Use*GC\ *) ;;
    # Little outlives a turn, so the simplest collector pauses briefly, and needs the least CPU and memory.
    # It fills whatever heap it has, so the heap starts small and follows what is live. See HeapTrimmer.
    *) options="$options -XX:+UseSerialGC -XX:InitialRAMPercentage=0 -XX:NewSize=32m -XX:MaxNewSize=48m"
        options="$options -XX:NewRatio=1 -XX:SurvivorRatio=3 -XX:MinHeapFreeRatio=10 -XX:MaxHeapFreeRatio=60"
        options="$options -XX:-ShrinkHeapInSteps -XX:MarkSweepDeadRatio=0 -Dturnout.trimHeap=true" ;;
esac
# With less inlining, the compiler is done in half the time, and its code is about as fast.
options="$options -XX:FreqInlineSize=100 -XX:InlineSmallCode=800"
[ "$jdk_major" -lt 25 ] || options="$options -XX:+UseCompactObjectHeaders"
[ ! -d /sys/kernel/mm/transparent_hugepage ] || options="$options -XX:+UseTransparentHugePages"
# The C library keeps what the compiler has freed, unless it is asked to give it back.
[ "$jdk_major" -lt 22 ] || options="$options -XX:TrimNativeHeapInterval=5000"

# In the C locale, Java on Linux cannot name a file that has a letter outside ASCII.
case ${LC_ALL:-${LC_CTYPE:-${LANG:-C}}} in
    C | POSIX) [ ! -d /proc/self ] || export "$([ -n "${LC_ALL:-}" ] && echo LC_ALL || echo LC_CTYPE)=C.UTF-8" ;;
esac

if [ "$jdk_major" -lt 25 ]; then
    write_cache=-XX:ArchiveClassesAtExit read_cache=-XX:SharedArchiveFile
else
    write_cache=-XX:AOTCacheOutput read_cache=-XX:AOTCache
fi

# One user's gateway sees few turns, so a method is compiled after a few calls rather than hundreds.
compile_early="-XX:Tier0InvokeNotifyFreqLog=3 -XX:Tier3InvocationThreshold=8"

# Keeps the classes that a rehearsal loads and, from Java 25, the profiles of what it runs.
# An empty cache marks a JVM that could make none.
prepare() {
    echo "Preparing for quick starts; this happens once." >&2
    # shellcheck disable=SC2086
    "$JAVA_HOME/bin/java" $options $compile_early $write_cache="$cache.$$" -cp "$libraries" \
        dev.turnout.cli.internal.StartupTraining </dev/null >/dev/null 2>&1 && [ -e "$cache.$$" ] || : >"$cache.$$"
    mv -f "$cache.$$" "$cache"
}

# Replaces the shell with Turnout, from the folder that holds `lib`. The other arguments are Turnout's.
launch() {
    libraries=$1/lib/*
    identity=$(cksum <"$JAVA_HOME/release")
    cache=$1/start-${identity%% *}.cache
    [ -e "$cache" ] || [ ! -w "$1" ] || prepare
    shift
    # The help and the version are over before the optimising compiler could pay.
    case ${1:--} in -*) options="$options -XX:TieredStopAtLevel=1" ;; esac
    case ${1:-} in serve | launch) options="$options $compile_early" ;; esac
    set -- -cp "$libraries" dev.turnout.cli.internal.Main "$@"
    [ ! -s "$cache" ] || set -- "$read_cache=$cache" "$@"
    # shellcheck disable=SC2086 # Both variables hold several options.
    exec "$JAVA_HOME/bin/java" $options ${TURNOUT_JAVA_OPTS:-} "$@"
}
