#!/usr/bin/env bash
# Run a command beside a real one-node SLURM: bash with_slurm.sh COMMAND...
set -euo pipefail
# Private namespaces keep it apart from any SLURM that the machine has, let it signal only its own
# processes, and end those with this script.
[ $$ = 1 ] || exec unshare --net --pid --mount-proc --kill-child bash "$0" "$@"

state=$(mktemp -d)
chmod 755 "$state"
host=$(hostname -s)
daemons=()
trap 'kill "${daemons[@]}"; wait; rm -rf "$state"' EXIT
trap 'exit 143' TERM INT

ip link set lo up
ip address add 127.0.0.2/8 dev lo
mkdir "$state/etc"
cat >"$state/etc/slurm.conf" <<CONF
ClusterName=test
SlurmctldHost=$host(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$state/munge.socket
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
JobAcctGatherType=jobacct_gather/none
SelectType=select/cons_tres
SelectTypeParameters=CR_Core
SchedulerParameters=batch_sched_delay=0,sched_interval=1
MinJobAge=86400
StateSaveLocation=$state/controller
SlurmdSpoolDir=$state/node
SlurmctldPidFile=$state/controller.pid
SlurmdPidFile=$state/node.pid
SlurmdParameters=config_overrides
NodeName=$host NodeAddr=127.0.0.1 CPUs=2 RealMemory=8000
PartitionName=test Nodes=ALL Default=YES State=UP
CONF
mount --bind "$state/etc" /etc/slurm

mungekey --create --keyfile "$state/munge.key"
munged --foreground --force --socket "$state/munge.socket" --key-file "$state/munge.key" \
  --pid-file "$state/munge.pid" --seed-file "$state/munge.seed" 2>"$state/munge.log" &
daemons+=($!)
for _ in $(seq 100); do [ -S "$state/munge.socket" ] && break || sleep 0.1; done
slurmctld -D >"$state/controller.log" 2>&1 &
daemons+=($!)
slurmd -D >"$state/node.log" 2>&1 &
daemons+=($!)
for _ in $(seq 30); do [ "$(sinfo -h -o %t 2>/dev/null)" = idle ] && break || sleep 1; done
[ "$(sinfo -h -o %t)" = idle ] || { tail "$state"/*.log >&2; exit 1; }

"$@"
