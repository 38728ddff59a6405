#!/usr/bin/env bash
# Runs a command beside a private Slurm of one node, as in `test/support/with-slurm.sh npm test`.
# Its configuration, key and state are in a temporary folder, it listens on loopback only, and nothing of it outlives
# the command. It needs Debian's slurm-wlm and munge, but neither root nor their services.
#
# If CLUSTERSIM_SLURM_SITE names a file, its lines take the place of the scheduler's settings, the node and the partition.
# It has a NodeName line for each node. Accounting is then on, which also needs slurmdbd and mariadb-server.
set -euo pipefail

fail() {
  echo "with-slurm: $1" >&2
  exit 2
}

(($# > 0)) || fail 'give a command to run'
own_path="$PATH:/usr/sbin"
site="${CLUSTERSIM_SLURM_SITE:-}"
unset CLUSTERSIM_SLURM_SITE
for program in mungekey munged slurmctld slurmd sbatch ${site:+slurmdbd mariadbd}; do
  PATH="$own_path" command -v "$program" >/dev/null || fail "$program is missing. Install slurm-wlm and munge${site:+, slurmdbd and mariadb-server}."
done

# The daemons listen at the address of the host's name. Where that is not loopback, they are given another name.
host="$(uname -n)"
address="$(awk -v host="$host" '!/^#/ { for (i = 2; i <= NF; i++) if ($i == host) { print $1; exit } }' /etc/hosts)"
as_daemon=(setsid env "PATH=$own_path")
if [[ "$address" != 127.* ]]; then
  unshare --uts true 2>/dev/null || fail "/etc/hosts must give $host a loopback address, unless this runs as root"
  host=localhost address=127.0.0.1
  as_daemon+=(unshare --uts sh -c 'hostname localhost && exec "$@"' sh)
fi

# Not TMPDIR: the path of a socket must be short.
folder="$(mktemp -d /tmp/clustersim-slurm-XXXXXX)"
chmod 711 "$folder"
export SLURM_CONF="$folder/slurm.conf" CLUSTERSIM_TEST_SLURM="$folder/slurm.conf"
unset SLURM_CLUSTERS
daemons=()
is_up=false

start() {
  "${as_daemon[@]}" "$@" </dev/null >>"$folder/daemons.log" 2>&1 &
  daemons=($! "${daemons[@]}")
}

within_a_minute() {
  local deadline=$((SECONDS + 60))
  until "$@"; do
    ((SECONDS < deadline)) || return 1
    sleep 0.1
  done
}

node_is_idle() { [[ "$(timeout 2 sinfo --noheader --format=%T 2>/dev/null | sort -u)" == idle ]]; }
queue_is_empty() { [[ -z "$(timeout 2 squeue --noheader 2>/dev/null)" ]]; }
accounting_is_up() { timeout 5 sacctmgr show cluster >/dev/null 2>&1; }
has_ended() { ! kill -0 "$1" 2>/dev/null; }

stop() {
  trap '' INT TERM HUP
  if "$is_up"; then
    timeout 5 scancel --user="$(id -u)" || true
    within_a_minute queue_is_empty || true
  fi
  for pid in "${daemons[@]}"; do
    kill "$pid" 2>/dev/null || true
    within_a_minute has_ended "$pid" || kill -KILL "$pid"
  done
  rm -rf "$folder"
}
trap stop EXIT
trap 'exit 130' INT
trap 'exit 143' TERM HUP

nodes=(n1)
[[ -z "$site" ]] || mapfile -t nodes < <(sed -n 's/^NodeName=\([^ ]*\).*/\1/p' "$site")
read -r -a ports < <(node -e '
  const listen = () => new Promise((done) => { const s = net.createServer().listen(0, process.argv[1], () => done(s)); });
  Promise.all(Array.from({ length: Number(process.argv[2]) }, listen)).then((all) => {
    console.log(all.map((server) => server.address().port).join(" "));
    all.forEach((server) => server.close());
  });' "$address" $((${#nodes[@]} + 2)))
controller_port="${ports[-1]}" accounting_port="${ports[-2]}"

mkdir "$folder/state"
cat >"$SLURM_CONF" <<CONF
ClusterName=clustersim
SlurmctldHost=${host%%.*}($address)
SlurmctldPort=$controller_port
SlurmUser=$(id -un)
SlurmdUser=$(id -un)
AuthType=auth/munge
AuthInfo=socket=$folder/munge.sock${site:+,cred_expire=5}
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
MailProg=/bin/true
MpiDefault=none
ProctrackType=proctrack/pgid
TaskPlugin=task/none
JobAcctGatherType=jobacct_gather/none
StateSaveLocation=$folder/state
SlurmdSpoolDir=$folder/spool-%n
SlurmctldPidFile=$folder/slurmctld.pid
SlurmdPidFile=$folder/slurmd-%n.pid
SlurmdParameters=config_overrides
ReturnToService=2
KillWait=2
CONF
if [[ -n "$site" ]]; then
  cat - "$site" <<CONF
AccountingStorageType=accounting_storage/slurmdbd
AccountingStorageHost=$address
AccountingStoragePort=$accounting_port
AccountingStoragePass=$folder/munge.sock
CONF
else
  # MaxArraySize is small, so that a test can pass it. The node declares more CPUs than the host may have.
  cat <<CONF
AccountingStorageType=accounting_storage/none
MaxArraySize=4
SchedulerType=sched/builtin
SchedulerParameters=batch_sched_delay=0,sched_interval=1,sched_min_interval=0
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
NodeName=n1 CPUs=8 RealMemory=1000
PartitionName=main Nodes=ALL Default=YES MaxTime=INFINITE State=UP
CONF
fi >>"$SLURM_CONF"
for index in "${!nodes[@]}"; do
  sed -i "s/^NodeName=${nodes[index]} /&NodeHostname=${host%%.*} NodeAddr=$address Port=${ports[index]} /" "$SLURM_CONF"
done

# The database has a socket in the folder, and no port.
start_accounting() {
  export MYSQL_UNIX_PORT="$folder/mariadb.sock"
  local database=(--no-defaults --user="$(id -un)" --datadir="$folder/mariadb" --skip-name-resolve --innodb-log-file-size=8M)
  mariadb-install-db "${database[@]}" --skip-test-db >>"$folder/daemons.log" 2>&1
  start mariadbd "${database[@]}" --socket="$MYSQL_UNIX_PORT" --skip-networking --skip-grant-tables
  install -m 600 /dev/stdin "$folder/slurmdbd.conf" <<CONF
AuthType=auth/munge
AuthInfo=socket=$folder/munge.sock
CommunicationParameters=NoInAddrAny
DbdHost=${host%%.*}
DbdAddr=$address
DbdPort=$accounting_port
SlurmUser=$(id -un)
PidFile=$folder/slurmdbd.pid
StorageType=accounting_storage/mysql
StorageHost=localhost
CONF
  within_a_minute test -S "$MYSQL_UNIX_PORT" && start slurmdbd -D && within_a_minute accounting_is_up &&
    sacctmgr --immediate add cluster clustersim >/dev/null
}

PATH="$own_path" mungekey --create --keyfile="$folder/munge.key"
start munged --foreground --socket="$folder/munge.sock" --key-file="$folder/munge.key" --origin="$address" \
  --pid-file="$folder/munged.pid" --seed-file="$folder/munged.seed"
if within_a_minute test -S "$folder/munge.sock" && { [[ -z "$site" ]] || start_accounting; }; then
  start slurmctld -D
  for name in "${nodes[@]}"; do start slurmd -D -N "$name"; done
  within_a_minute node_is_idle && is_up=true
fi
"$is_up" || fail "Slurm did not start:"$'\n'"$(tail -n 30 "$folder/daemons.log")"

"$@"
