# Stands in for an agent. It knows only its prompt, and acts as the issue's title says.
# Each prompt is kept as seen/ID.PHASE.N. $WORKER is the pid of the loop.
prompt=$(cat)
set -- $(printf '%s\n' "$prompt" | grep -m1 '^cr phase complete')
id=$4 phase=$5 n=1
while [ -e "seen/$id.$phase.$n" ]; do n=$((n + 1)); done
printf '%s\n' "$prompt" >"seen/$id.$phase.$n"

has() { printf '%s\n' "$prompt" | grep -q "$1"; }
verdict() { exec cr phase complete "$id" "$phase" --payload "{\"verdict\":\"$1\",\"summary\":\"$phase found tabs\"}"; }
role=writer
has 'recording one verdict' && role=reviewer

case $role,$n,$(printf '%s\n' "$prompt" | sed -n "s/^# $id: //p") in
writer,*,crashes | writer,1,'crashes once') exit 7 ;;
*,silent | reviewer,*,'no verdict') exit 0 ;;
writer,*,fails) exec cr phase fail "$id" "$phase" --reason 'No compiler' ;;
writer,1,'kills its worker' | reviewer,1,'kills its reviewer') exec kill -KILL "$WORKER" ;;
writer,*,slow) until cr history "$id" | grep -q renewal; do sleep 0.1; done ;;
writer,*,'mends its gate') has 'output ended' && touch mended ;;
reviewer,1,'taken over') cr claim "$id" --resume --lease 1s && verdict approved ;;
reviewer,1,reworked | reviewer,*,rejected) verdict needs_changes ;;
reviewer,*,'needs a person') verdict blocked ;;
esac
[ $role = reviewer ] && verdict approved
# The command is the prompt's own.
eval "$(printf '%s\n' "$prompt" | grep -m1 '^cr phase complete')"
