# Sourced by the project's commands. Sets JAVA_HOME and PATH to the newest JDK of version 21 or later,
# or to TURNOUT_JAVA_HOME when that is set. With jdk_tool=java, a runtime without a compiler will do.
: "${jdk_tool:=javac}"

# Prints the major version of the JDK in a folder, or nothing when it holds none.
jdk_version() {
    [ -x "$1/bin/$jdk_tool" ] && [ -r "$1/release" ] || return 0
    while IFS='="' read -r key _ version _; do
        if [ "$key" = JAVA_VERSION ]; then
            echo "${version%%[!0-9]*}"
            return 0
        fi
    done <"$1/release"
}

find_jdk() {
    if [ -n "${TURNOUT_JAVA_HOME:-}" ]; then
        set -- "$TURNOUT_JAVA_HOME"
    else
        on_path=$(readlink -f "$(command -v "$jdk_tool")" 2>/dev/null) || on_path=
        set -- "${JAVA_HOME:-}" "${on_path%/bin/*}" /usr/lib/jvm/* /usr/lib64/jvm/* /usr/java/* /opt/java/* \
            /opt/*jdk* /Library/Java/JavaVirtualMachines/*/Contents/Home \
            /opt/homebrew/opt/openjdk*/libexec/openjdk.jdk/Contents/Home \
            "${HOME:-}"/Library/Java/JavaVirtualMachines/*/Contents/Home "${HOME:-}"/.sdkman/candidates/java/* \
            "${HOME:-}"/.jdks/* "${HOME:-}"/.asdf/installs/java/* "${HOME:-}"/.local/share/mise/installs/java/*
    fi
    jdk= jdk_major=20
    for candidate; do
        version=$(jdk_version "$candidate")
        if [ "${version:-0}" -gt "$jdk_major" ]; then
            jdk=$candidate jdk_major=$version
        fi
    done
    if [ -z "$jdk" ]; then
        echo "Turnout needs a JDK of version 21 or later, and found none${TURNOUT_JAVA_HOME:+ in $TURNOUT_JAVA_HOME}." >&2
        echo "Install one (https://adoptium.net, 'apt install openjdk-21-jdk-headless' or 'brew install openjdk')," >&2
        echo "or set TURNOUT_JAVA_HOME to the folder of one." >&2
        exit 1
    fi
    export JAVA_HOME="$jdk" PATH="$jdk/bin:$PATH"
}

# Runs Maven on that JDK, without the warnings that newer JDKs print about Maven's own libraries.
maven() {
    if ! command -v mvn >/dev/null; then
        echo "Building Turnout needs Maven 3.8.7 or later: 'apt install maven' or 'brew install maven'." >&2
        return 1
    fi
    quiet=--enable-native-access=ALL-UNNAMED
    [ "$jdk_major" -lt 23 ] || quiet="$quiet --sun-misc-unsafe-memory-access=allow"
    MAVEN_OPTS="$quiet -Djansi.noreset=true ${MAVEN_OPTS:-}" mvn --batch-mode --no-transfer-progress "$@"
}

find_jdk
