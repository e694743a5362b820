# A task that an array lacks is no error to squeue, and a throttled range is not yet eligible.
array=$(occupy -a 1-3%1)
await_reason "${array}_3" JobArrayTaskLimit
try squeue -h -j "${array}_4"
try squeue -h -j 999_4
try scontrol show job "${array}_4"
job "${array}_3" EligibleTime
