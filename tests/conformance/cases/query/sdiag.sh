# The lines of sdiag that exporters read.
sdiag --reset
await_state "$(sbatch --parsable -o /dev/null --wrap true)" COMPLETED
scancel "$(sbatch --parsable -H --wrap true)"
sdiag | grep -E '^Jobs (submitted|started|completed|canceled|failed)'
sdiag | sed -n '/^Main/,/^$/p' | grep -E 'statistics|(Last|Max) cycle|Total|queue' | sed 's/[0-9]\+$/N/'
sdiag -t | grep '^Remote'
sdiag | grep -cE "^	$(id -un) +\( *$(id -u)\) count:[0-9]+ +ave_time:[0-9]+ +total_time:[0-9]+$"
