# Root can submit a job that belongs to another user.
sbatch -W --uid=games --gid=games -o out --wrap 'id -un; id -gn'
cat out
job 1 UserId
as games sbatch --uid=daemon --wrap true 2>/dev/null || echo refused
