#!/usr/bin/env bash
# Starts a one-node Slurm on loopback, runs the test config through it and then locally, and
# compares the two runs' metrics. Run it as root on a throwaway Debian machine that has the
# packages slurm-wlm and munge, with Lookahead and its `slurm` extra on the PATH.
set -euo pipefail

config=/etc/slurm/slurm.conf
if [ -e "$config" ]; then
    echo "$config exists, and this script would replace it. Use a machine without Slurm." >&2
    exit 1
fi

work=$(mktemp -d)
chmod 755 "$work"
daemons=()
stop() {
    kill "${daemons[@]}" || true
    wait
    rm -rf "$config" "$work"
}
trap stop EXIT

host=$(hostname -s)
cat >"$config" <<CONFIG
ClusterName=proof
SlurmctldHost=$host(127.0.0.1)
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
AuthInfo=socket=$work/munge.socket
SlurmUser=root
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0
NodeName=$host NodeAddr=127.0.0.1 CPUs=4 RealMemory=8000
PartitionName=all Nodes=ALL Default=YES State=UP
CONFIG

mungekey --create --keyfile "$work/munge.key"
munged --foreground --key-file "$work/munge.key" --socket "$work/munge.socket" \
    --pid-file "$work/munge.pid" --seed-file "$work/munge.seed" &>"$work/munged.log" &
daemons+=($!)
timeout 30 sh -c "until [ -S '$work/munge.socket' ]; do sleep 0.2; done"
for daemon in slurmctld slurmd; do
    "$daemon" -D &>"$work/$daemon.log" &
    daemons+=($!)
done
timeout 60 sh -c 'until sinfo --noheader 2>/dev/null | grep -qw idle; do sleep 1; done' ||
    { tail "$work"/*.log >&2; exit 1; }

run() {
    lookahead init "$work/$1" --example prerequisite >/dev/null
    (cd "$work/$1" && snakemake results/figures --configfile workflow/configs/test.yaml "${@:2}")
}
# Without slurmdbd there is no sacct, so the plugin asks squeue and names no account.
run cluster --workflow-profile slurm --slurm-status-command squeue --slurm-no-account \
    --slurm-init-seconds-before-status-checks 2 --seconds-between-status-checks 2
run local

diff "$work"/{cluster,local}/results/test/metrics.json
echo "The jobs that Slurm ran gave the same metrics as a local run."
