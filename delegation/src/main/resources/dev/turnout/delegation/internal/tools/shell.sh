# Reads a directory and a command, each ended by NUL; runs it; prints NUL, $1 and the exit code.
# Job control gives the pipeline a process group of its own, which dies when the input ends.
exec 3>&2 2>/dev/null
set -m
{ cat; kill -KILL 0; } | {
    while IFS= read -r -d '' directory && IFS= read -r -d '' command; do
        (cd -- "$directory" && exec bash -c -- "$command") </dev/null 2>&3 3>&-
        printf '\0%s%03d' "$1" "$?"
    done
    kill -KILL 0
} &
wait
