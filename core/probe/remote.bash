# Uses Bash's own sockets, since a server may have no curl. Always exits 0, or the editor would show an error.
umask 077
set -o noclobber
exec >"$OUTPUT" || exit 0
trap '' PIPE
echo started
exec 3<>"/dev/tcp/127.0.0.1/$PORT" || { echo refused; exit 0; }
printf %s "$REQUEST" >&3
# Bash 3 gives the same status for a timeout and for the end of input, so the clock tells them apart.
SECONDS=0
IFS= read -r -d '' -n "$MAX_REPLY" -t "$PATIENCE" reply <&3
if [ "$SECONDS" -ge "$PATIENCE" ]; then echo timeout; else echo closed; fi
printf %s "$reply"
exit 0
