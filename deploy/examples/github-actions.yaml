# Copy to .github/workflows/ in a project whose tests call sbatch. Set the repository variable JITNEY_IMAGE to where
# you pushed the image that deploy/Dockerfile builds.
name: tests
on: [push, pull_request]

jobs:
  test:
    runs-on: ubuntu-latest
    container:
      image: ${{ vars.JITNEY_IMAGE }}
      options: --init # Actions replaces the image's command with one that reaps no processes
    steps:
      - uses: actions/checkout@v4
      - run: jitney up --nodes 4
      - run: sbatch --wait --output job.out --wrap 'scontrol show hostnames' && cat job.out
      - if: failure()
        run: tail -n 50 /var/lib/jitney/log/*.log
